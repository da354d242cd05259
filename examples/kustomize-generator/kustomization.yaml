namePrefix: eu-
generators: [strata.yaml]
