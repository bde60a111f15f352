# yaml-language-server: $schema=../../schemas/flow.schema.json
name: Download every invoice
session: login.yaml
steps:
  - goto: /invoices
  - extract: {selector: "#invoices tbody td:nth-child(1)", all: true}
    as: numbers
  # An empty table would otherwise pass with nothing downloaded.
  - assert: len(vars.numbers) > 0
  - for_each: vars.numbers
    as: number
    steps:
      # The row is found by its number, so a list that changes its order cannot give the wrong file.
      - download:
          role: link
          name: PDF
          within: {role: row, has_text: "${{ vars.number }}"}
          path: invoices/${{ vars.number }}.pdf
outputs:
  invoices: ${{ len(vars.numbers) }}
