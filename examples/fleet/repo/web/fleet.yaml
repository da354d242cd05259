helm:
  chart: chart
  values:
    region: ${ .ClusterLabels.region }
    replicas: ${ .ClusterValues.replicas }
