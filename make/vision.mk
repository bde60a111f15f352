.PHONY: test-live eval eval-local bench-goal

# MODEL=name tries another model than the default, and VISION='{images: false}' sets every flow's vision key.
LIVE = go test ./bench/model -count=1 -timeout 3h -v -live $(if $(MODEL),-model $(MODEL)) $(if $(VISION),-vision '$(VISION)')

# Run the fallback and a goal against a hosted model (needs its provider's key).
test-live: browser
	$(LIVE) -run '^TestLive$$'

# Grade a hosted model on tasks that the demo site's own state judges (needs its provider's key).
eval: browser
	$(LIVE) -run '^TestEval$$'

# Grade an open model in llama.cpp's llama-server. LOCAL_MODEL is a GGUF repository on Hugging Face, or a folder of GGUF files.
eval-local: export LOCAL_MODEL ?= ggml-org/SmolVLM-256M-Instruct-GGUF
eval-local: MODEL ?= openai/$(notdir $(LOCAL_MODEL:/=))
eval-local: VISION ?= {timeout: 10m, max_calls: 4}
eval-local: browser
	make/eval-local.sh $(LIVE) -run '^TestEval$$/($(TASKS))'

# Measure a goal's own cost for each turn.
bench-goal: browser
	go test ./bench/model -run '^$$' -bench Turn -benchtime 30x
