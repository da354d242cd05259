namePrefix: node-
namespace: agents
resources: [agent.yaml]
configMapGenerator:
- name: agent-etc
  files: [agent.conf]
- name: overlay-files # a carrier: it takes the overlay's files to Strata
  files:
  - overlays/prod/agent_patch.yaml=overlays/prod/agent_patch.yaml
  options:
    annotations:
      strata.krm/files: "true"
      config.kubernetes.io/local-config: "true"
transformers: [strata.yaml]
