# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Log in once for all rows
base_url: http://127.0.0.1:8787
steps:
  - goto: /login
  # The demo site prints its own password. A real flow takes one from `secrets`.
  - extract: "#demo-password"
    as: password
  - fill: {label: Username, value: buyer}
  - fill: {label: Password, value: "${{ vars.password }}"}
  - click: {role: button, name: Log in}
  - assert: text("#flash") contains "Welcome back"
