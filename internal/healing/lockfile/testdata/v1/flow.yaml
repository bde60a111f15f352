steps:
  - click: "#login"
  - goal: Enter the code
  - use: lib/search.yaml
