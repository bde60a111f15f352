steps:
  - fill: {label: Search, value: pens}
    id: search
