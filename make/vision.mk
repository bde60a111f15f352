.PHONY: test-live eval bench-goal

# MODEL=name tries another model than the default.
LIVE = go test ./bench/model -count=1 -timeout 60m -v -live $(if $(MODEL),-model $(MODEL))

# Run the fallback and a goal against the real Gemini (needs GEMINI_API_KEY).
test-live: browser
	$(LIVE) -run '^TestLive$$'

# Grade the real Gemini on tasks that the demo site's own state judges (needs GEMINI_API_KEY).
eval: browser
	$(LIVE) -run '^TestEval$$'

# Measure a goal's own cost for each turn.
bench-goal: browser
	go test ./bench/model -run '^$$' -bench Turn -benchtime 30x
