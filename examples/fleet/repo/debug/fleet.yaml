targetCustomizations:
- clusterGroup: production
  doNotDeploy: true
