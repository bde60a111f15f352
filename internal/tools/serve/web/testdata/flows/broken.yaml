steps: [clik: button, fil: input, gto: /]
