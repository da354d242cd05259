helm:
  repo: https://charts.example.com
  chart: shop
  version: 1.x
