# Every key of the language at least once. The property tests mutate this file, and an editor must accept it.
version: 1
name: Everything
description: No real flow looks like this.
tags: [one, 2]
base_url: https://${{ inputs.host }}
timeout: 5s
x-row: &row {role: row, has_text: Order 17}
inputs:
  host: {default: portal.example.com, description: Where to go, env: PORTAL_HOST}
  count: {type: number, default: 2}
  zip: {default: 00501}
  required:
secrets:
  password: {env: PORTAL_PASSWORD, origins: ["https://portal.example.com"]}
  seed: {file: seed.txt, optional: true}
mailbox: {imap: "imaps://mail.example.com", user: robot, password: "${{ secrets.password }}"}
notify:
  - {on: [failure, pause], webhook: {env: HOOK}, secret: {env: HOOK_KEY}}
  - {slack: {env: SLACK}}
  - {on: always, teams: {env: TEAMS}}
browser:
  viewport: {width: 1280, height: "${{ inputs.count * 360 }}"}
  device: Pixel 7
  locale: de-DE
  timezone: Europe/Berlin
  headers: {X-Build: 17}
  http_credentials: {username: admin, password: "${{ secrets.password }}"}
  proxy: {server: "http://proxy.example.com:3128", username: me, password: "${{ secrets.password }}"}
  storage_state: state.json
  ignore_https_errors: true
  permissions: geolocation
vision:
  model: a-model
  max_calls: 5
  context: A portal.
  mask: [.iban, {label: Card number}]
  allowed_origins: ["https://portal.example.com"]
  search_url: https://portal.example.com/search
schedule: {cron: "0 6 * * 1-5", timezone: Europe/Berlin}
data: {file: orders.csv, key: id}
handlers:
  - when: "#cookies"
    steps: [{click: {text: Reject all, exact: true}}]
steps:
  - goto: /login
    id: start
    description: Open the page
    timeout: 30s
    retry: {times: 2, delay: 1s}
    continue_on_error: true
  - back
  - forward:
    if: page.tabs > 1
  - reload
  - click: {role: button, name: Pay, within: *row, button: left, count: 2, modifiers: [Shift], position: {x: 1.5, y: 2}}
    once: true
    fallback: off
    until: visible(".paid")
  - hover: nav a
    optional: true
    retry: 2
  - check: {label: Terms, frame: ["#outer", "#inner"]}
  - uncheck: {test_id: offers, nth: -1}
  - focus: {placeholder: Search}
  - fill: {selector: "#zip", describe: the postcode, value: 00501}
  - type: {title: {regex: '^Code$'}, value: "${{ totp(secrets.seed) }}"}
  - select: {label: Country, option: [NO, Sweden]}
  - press: Control+A
  - press: {alt: Logo, key: Enter}
  - drag: {from: {text: Order 17}, to: "#done"}
  - scroll: footer
  - scroll: {text: End, within: main}
  - scroll: {direction: down, pixels: 600, within: .results}
  - upload: {label: Receipt, files: a.pdf}
  - download: {role: link, name: PDF, path: a.pdf}
    as: file
  - dialog: accept
  - dialog: {accept: Tom}
  - tab: latest
  - tab: {url: /a}
  - tab: {title: A}
  - tab: {open: /help}
  - wait: 500ms
  - wait: {selector: .spinner, state: hidden}
  - wait: {until: elements("li") > 2}
  - extract: {selector: a, attr: href, pattern: '\d+', type: number}
  - extract:
      selector: tr
      all: true
      fields:
        id: .id
        self:
        lines: {selector: li, all: true, optional: true, fields: {price: {selector: b, type: number}}}
    as: rows
  - extract: {ask: How many, schema: {type: integer}}
  - set: {total: 0, seen: [1, two, null]}
  - assert: vars.total == 0
  - assert: {that: true, message: Never}
  - route: {url: "**/api/*", json: {total: 12}, times: 1}
  - click: a
    response: {url: /api/x, method: POST}
  - compare: {name: cart, selector: main, mask: [.date]}
  - a11y: {selector: main, ignore: color-contrast}
  - verify: The chart is drawn
  - goal: Open the invoice
    mode: plan
    max_turns: 5
    replay: false
  - script: document.title
  - script: {run: a => a.id, args: {id: 1}}
  - request: /api
  - request: {method: POST, url: /api, headers: {Accept: text/plain}, json: [1]}
  - request: {method: PUT, url: /api, form: {a: 1}}
  - mail: {subject: Your code, from: example.com, to: robot@example.com, pattern: '\d{6}', secret: true}
  - read: {path: a.xlsx, sheet: Paid, columns: [id], password: "${{ secrets.password }}"}
  - pause: {message: Solve it, timeout: 1m, until: not visible("#captcha")}
  - write: {path: a.csv, rows: "${{ vars.rows }}", append: true}
  - screenshot
  - screenshot: {path: a.png, full_page: true}
  - screenshot: {target: "#chart"}
  - pdf: a.pdf
  - save_state: state.json
  - if: inputs.count > 1
    steps: [{log: many}]
    else: [{skip: few}]
  - for_each: [a, b]
    as: letter
    steps:
      - while: loop.index < 2
        max: 3
        steps: [break]
  - use: used.yaml
    with: {zip: 00501}
    as: used
  - fail: The end
finally:
  - goto: /logout
outputs:
  total: ${{ vars.total }}
