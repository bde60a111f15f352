# Save as .gitlab-ci.yml, or include it. It runs the flows under flows/.
# Put their secrets, and optionally GEMINI_API_KEY, in the project's CI/CD variables.
# The nightly job needs a pipeline schedule.

.rpa:
  image: golang:1.26
  timeout: 30m
  variables:
    # Pin this to a release or a commit.
    RPA_VERSION: latest
    # GitLab caches only what lies inside the project's folder.
    PLAYWRIGHT_DRIVER_PATH: $CI_PROJECT_DIR/.cache/rpa
  cache:
    key: rpa-driver-$RPA_VERSION
    paths: [.cache/rpa]
  before_script:
    - go install "github.com/rpa/rpa/cmd/rpa@$RPA_VERSION"
    - rpa validate flows/
    - apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium-headless-shell fonts-liberation
    - rpa install
  artifacts:
    when: always
    paths: [rpa-results/]
    reports:
      junit: rpa-results/junit.xml

# From the lock files alone, with no model.
rpa-frozen:
  extends: .rpa
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - rpa run flows/ --frozen

# Heals what has changed, and ends with a warning where something healed.
rpa-nightly:
  extends: .rpa
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - rpa run flows/ --fail-on-heal --max-model-calls 100
  after_script:
    - mkdir -p rpa-results
    - rpa heal flows/ --write
    - git add flows/
    - git diff --cached > rpa-results/heals.patch
    - git --no-pager diff --cached -- . ':!*.lock'
  allow_failure:
    exit_codes: 4
