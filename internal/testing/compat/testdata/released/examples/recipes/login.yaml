# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Log in
description: The login that other recipes share, through `session` or `use`.
inputs:
  user: {default: buyer}
secrets:
  password: {env: PORTAL_PASSWORD}
steps:
  - goto: /login
  - fill: {label: Username, value: "${{ inputs.user }}"}
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: {role: button, name: Log in}
  - assert: text("#flash") contains "Welcome back"
