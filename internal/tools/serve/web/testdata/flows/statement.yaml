name: Statement
steps:
  - goto: /statement
    timeout: 1m
  - click: "#show"
    timeout: 4s
  - download: a
    as: copy
    timeout: 1m
outputs:
  copy: ${{ vars.copy.path }}
