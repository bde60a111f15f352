# yaml-language-server: $schema=../schemas/flow.schema.json
name: Log in
tags: [smoke]
steps:
  - goto: /login
  # The demo site prints its own credentials. A real flow takes a password from `secrets`.
  - extract: "#demo-password"
    as: password
  - fill: {label: Username, value: buyer}
  - fill: {label: Password, value: "${{ vars.password }}"}
  - click: "#login-button"
  - assert: text("#flash") contains "Welcome back"
