# yaml-language-server: $schema=../schemas/flow.schema.json
name: Download a month's invoice
tags: [billing]
session: shared/session.yaml
inputs:
  period: {default: February 2026}
steps:
  - goto: /invoices
  - extract: {selector: "td:nth-child(4)", type: number, within: {role: row, has_text: "${{ inputs.period }}"}}
    as: total
  - download: {role: link, name: PDF, within: {role: row, has_text: "${{ inputs.period }}"}}
    as: pdf
  - assert: vars.total > 0 and vars.pdf.size > 0
outputs:
  total: ${{ vars.total }}
  file: ${{ vars.pdf.path }}
