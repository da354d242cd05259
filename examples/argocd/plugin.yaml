# A config management plugin for Argo CD.
#
# Mount this file at /home/argocd/cmp-server/config/plugin.yaml in a sidecar of the repo
# server whose image has a shell and strata. An Application picks the plugin by its name,
# and its cluster with the plugin env entry CLUSTER.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: strata
spec:
  generate:
    command: [sh, -c]
    # Argo CD runs this in a directory with a random name. --name keeps that out of release names.
    args:
    - |
      strata render . --clusters /etc/strata/clusters.yaml --cluster "$ARGOCD_ENV_CLUSTER" \
        --name "$ARGOCD_APP_NAME" --kube-version "$KUBE_VERSION" --api-versions "$KUBE_API_VERSIONS"
