defaultNamespace: shop
targetCustomizations:
- name: lab
  clusterSelector:
    matchLabels: {env: lab}
  defaultNamespace: shop-lab
- name: production
  clusterSelector:
    matchLabels: {env: prod}
  yaml:
    overlays: [prod]
