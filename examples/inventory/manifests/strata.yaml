apiVersion: strata.krm/v1alpha1
kind: Strata
metadata: {name: nodes}
spec:
  nodeOverrides:
    router:
      inventory:
        from: hosts.csv
        each:
          conf: {router.toml: {bgp: {id: "{{ .Host.ip }}", asn: "{{ .Host.asn }}"}}}
      labels:
      - {name: edge, label: {key: pool, values: [edge]}, env: {MODE: edge}, args: {--iface: eno2}}
