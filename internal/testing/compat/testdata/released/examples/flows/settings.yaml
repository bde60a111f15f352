# yaml-language-server: $schema=../schemas/flow.schema.json
name: Change the notification email
description: Its ids are gone in the redesigned look, so it heals there. In the removed look it fails.
tags: [smoke]
session: shared/session.yaml
inputs:
  email: {default: orders@example.com}
steps:
  - goto: /settings
  - fill: {selector: "#email", value: "${{ inputs.email }}"}
  - click: "#save-button"
  - assert: text("#flash") == "Settings saved."
