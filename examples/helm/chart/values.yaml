image: example.com/agent:1.0
workers: 2
