description: Download each invoice, read its total, book it, and list it in a workbook.
data: {file: invoices.csv, key: invoice}
session: {flow: login.yaml, expired: page.url contains "/login"}
inputs:
  invoice: {}
  account: {}
steps:
  - goto: /invoices/${{ inputs.invoice }}
  - download: {role: link, name: PDF}
    as: pdf
  - read: ${{ vars.pdf.path }}
    as: document
  - set: {total: '${{ match(vars.document.text, "Total ([0-9.]+)") }}'}
  - assert: vars.total != nil
  - fill: {label: Account, value: "${{ inputs.account }}"}
  - fill: {label: Total, value: "${{ vars.total }}"}
  - click: {role: button, name: Book}
    once: true
    until: visible(".booked, .rejected")
  - if: visible(".rejected")
    fail: {message: '${{ text(".rejected") }}', sent: false}
  - extract: {selector: .booked, pattern: 'B-\d+'}
    as: booking
  - write:
      path: booked.xlsx
      append: true
      rows:
        - invoice: ${{ inputs.invoice }}
          account: ${{ inputs.account }}
          total: ${{ number(vars.total) }}
          booking: ${{ vars.booking }}
finally:
  - if: flow.status != "passed"
    log: ${{ flow.status }} ${{ flow.error }}
outputs:
  booking: ${{ vars.booking }}
