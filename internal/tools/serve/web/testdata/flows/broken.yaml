steps: [clik: button]
