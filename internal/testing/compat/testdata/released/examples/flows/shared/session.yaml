# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Shared login
description: Runs once, and the flows that name it as their session start logged in.
steps:
  - use: ../login.yaml
