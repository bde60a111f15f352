# Save as .github/workflows/rpa.yml. It runs the flows under flows/.
name: rpa

on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  # Pin this to a release or a commit.
  RPA_VERSION: latest

jobs:
  flows:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # Name each secret that your flows read.
      PORTAL_PASSWORD: ${{ secrets.PORTAL_PASSWORD }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install rpa
        id: rpa
        run: |
          go install "github.com/rpa/rpa/cmd/rpa@$RPA_VERSION"
          echo "version=$(rpa --version | cut -d ' ' -f 3)" >> "$GITHUB_OUTPUT"
      - run: rpa validate --format github flows/
      - name: Cache the Playwright driver
        uses: actions/cache@v4
        with:
          path: ~/.cache/rpa
          key: rpa-driver-${{ runner.os }}-${{ steps.rpa.outputs.version }}
      # The runner's own Chrome and Node.js are used.
      - run: rpa install

      - name: Run from the lock files alone, with no model
        if: github.event_name == 'pull_request'
        run: rpa run flows/ --frozen

      - name: Run, and heal what has changed
        if: github.event_name != 'pull_request'
        run: rpa run flows/ --fail-on-heal --max-model-calls 100
        env:
          # Optional. Without it, only local healing is tried.
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
      - name: Show the heals
        if: ${{ !cancelled() && github.event_name != 'pull_request' }}
        run: |
          mkdir -p rpa-results
          rpa heal flows/ --write
          git add flows/
          git diff --cached > rpa-results/heals.patch
          { echo '~~~diff'; git diff --cached -- . ':!*.lock'; echo '~~~'; } | tee -a "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: rpa-results
          path: rpa-results/
