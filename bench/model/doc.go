// Package model measures goals and the vision fallback. Its tasks run on the demo site and are judged by
// the site's own state, never by the model. `make eval` and `make test-live` run them against a hosted
// model, and `make eval-local` against one that llama.cpp serves on this machine.
package model
