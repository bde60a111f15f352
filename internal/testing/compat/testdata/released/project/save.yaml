steps:
  - click: "#save"
    timeout: 1s
