apiVersion: v1
type: postrenderer/v1
name: strata
version: 1.0.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  - command: strata
    args: [render, "-"]
