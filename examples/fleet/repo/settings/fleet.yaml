targetCustomizations:
- clusterGroup: production
  yaml:
    overlays: [prod]
