version: "2"

run:
  build-tags: [system]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nolintlint, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    depguard:
      rules:
        playwright:
          files: ["!**/internal/browser/**", "!$test"]
          deny:
            - {pkg: github.com/mxschmitt/playwright-go, desc: it stays behind internal/browser}
        genai:
          files: ["!**/internal/model/gemini/**", "!**/internal/testing/geminitest/**"]
          deny:
            - {pkg: google.golang.org/genai, desc: it stays behind internal/model/gemini}
        temporal:
          files: ["!**/internal/batch/cluster/**", "!$test"]
          deny:
            - {pkg: go.temporal.io, desc: it stays behind internal/batch/cluster}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
