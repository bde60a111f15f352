package page

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
)

var (
	//go:embed mainworld/probe.js
	probeSource string
	//go:embed mainworld/relay.js
	relaySource string
	//go:embed mainworld/script.js
	scriptSource string
	//go:embed mainworld/sockets.js
	socketsSource string

	// channel starts the names of the events between the two worlds. It is random, so that a page cannot listen in.
	channel = rand.Text()
)

// Probe is the script that watches the page's timers and listeners for the isolated world.
func Probe() string { return invoke(probeSource, channel) }

// Relay is the script that passes the isolated world's reports to a binding of Playwright's.
func Relay(binding string) string { return invoke(relaySource, channel, binding) }

// SocketGuard is the script that refuses WebSockets to origins that the pattern does not match. It logs each after the notice.
func SocketGuard(pattern, notice string) string { return invoke(socketsSource, pattern, notice) }

// FlowScript runs a flow's own JavaScript with arguments in JSON. It gives "=" and the result in JSON, or "!" and the error.
func FlowScript(source, args string) string { return invoke(scriptSource, source, args) }

func invoke(function string, args ...string) string {
	literals, _ := json.Marshal(args) // Strings always encode.
	return "(" + function + ").apply(null, " + string(literals) + ")"
}
