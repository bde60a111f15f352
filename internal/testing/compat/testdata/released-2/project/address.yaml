# Its lock has a heal of #save, and a fingerprint of each field.
steps:
  - goto: /address
  - fill: {selector: "#city", value: Oslo}
    timeout: 1s
  - click: "#save"
    timeout: 1s
