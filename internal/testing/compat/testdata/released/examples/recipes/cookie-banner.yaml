# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Get past a cookie banner
session: login.yaml
# A handler runs whenever its target is in the way, so no step has to know when the banner comes.
handlers:
  - when: {role: dialog, name: Cookies}
    steps:
      - click: {role: button, name: Accept cookies}
steps:
  # With ?banner, the demo site covers the page a moment after it has loaded.
  - goto: /orders?banner
  # A real flow needs no pause. This one has one, so that it always meets the banner.
  - wait: 500ms
  - fill: {label: Search, value: PO-1004}
  - click: {role: button, name: Filter}
  - assert: texts("#orders tbody td:nth-child(1)") == ["PO-1004"]
