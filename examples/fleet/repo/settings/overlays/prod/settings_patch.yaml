data:
  logLevel: warn
