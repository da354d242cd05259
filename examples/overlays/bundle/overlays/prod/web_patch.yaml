spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: web
        resources:
          requests: {memory: 512Mi}
