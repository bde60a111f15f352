# yaml-language-server: $schema=../schemas/flow.schema.json
name: Place an order and cancel it
tags: [orders]
session: shared/session.yaml
inputs:
  reference: {default: REQ-0042}
steps:
  - goto: /orders
  - click: {role: link, name: New order}
  - fill: {label: Reference, value: "${{ inputs.reference }}"}
  - select: {label: Item, option: Safety gloves}
  - fill: {label: Quantity, value: 20}
  - check: {label: Express}
  - check: {label: Insure this shipment}
  - fill: {label: Notes, value: Deliver to dock 4.}
  - upload: {label: Attachment, files: shared/delivery-note.txt}
  - click: {role: button, name: Place order}
  - extract: {selector: "#flash", pattern: 'PO-\d+'}
    as: number
  - assert: number(text("#total")) == 258

  - click: {role: link, name: Orders}
  - fill: {label: Search, value: "${{ vars.number }}"}
  - click: {role: button, name: Filter}
  - click: {role: button, name: Cancel, within: {role: row, has_text: "${{ vars.number }}"}}
  - assert: text("#flash") contains vars.number + " was cancelled"
outputs:
  number: ${{ vars.number }}
