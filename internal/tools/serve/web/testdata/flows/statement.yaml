name: Statement
steps:
  - goto: /statement
    timeout: 1m
  - click: "#show"
    timeout: 4s
