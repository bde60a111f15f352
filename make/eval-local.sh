#!/bin/sh
# Starts llama.cpp's llama-server on loopback, runs the given command against it, and stops it. See docs/models.md.
set -eu

port=${PORT:-18473}
if [ -d "$LOCAL_MODEL" ]; then
  for file in "$LOCAL_MODEL"/*.gguf; do
    case ${file##*/} in
      mmproj*) projector=$file ;;
      *) weights=$file ;;
    esac
  done
fi
command -v llama-server >/dev/null || { echo "llama-server is not on PATH: install llama.cpp" >&2; exit 1; }

serve() {
  exec llama-server --host 127.0.0.1 --port "$port" --threads "${THREADS:--1}" --parallel 1 --ctx-size "${CONTEXT:-8192}" \
    --n-predict "${MAX_TOKENS:-400}" --temp 0 --cache-ram 0 "$@"
}
log=$(mktemp)
if [ -n "${weights:-}" ]; then
  serve --model "$weights" ${projector:+--mmproj "$projector"} >"$log" 2>&1 &
else
  serve -hf "$LOCAL_MODEL" >"$log" 2>&1 &
fi
server=$!
trap 'kill "$server" 2>/dev/null; rm -f "$log"' EXIT
trap 'exit 130' INT TERM

until curl --silent --fail --noproxy '*' --output /dev/null "http://127.0.0.1:$port/health"; do
  kill -0 "$server" 2>/dev/null || { tail -n 20 "$log" >&2; exit 1; }
  sleep 1
done
OPENAI_BASE_URL="http://127.0.0.1:$port/v1" OPENAI_API_KEY='' "$@"
