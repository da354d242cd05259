apiVersion: strata.krm/v1alpha1
kind: Strata
metadata: {name: nova}
spec:
  nodeOverrides:
    nova_compute:
      labels:
      - label: {key: compute-type, values: [dpdk, sriov]}
        conf:
          nova:
            DEFAULT: {vcpu_pin_set: "0-15"}
      hosts:
      - name: host1.fqdn
        conf:
          nova:
            DEFAULT: {vcpu_pin_set: "8-15"}
