package geminitest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// ScriptCommand is the `gemini` command of testscript files.
//
//	gemini start FILE   start a stand-in that plays FILE, and set the SDK's variables
//	gemini calls N      check that it has had N requests and that none broke a rule
//	gemini dump FILE    write the words of all its requests to FILE, for grep
//
// FILE has a reply on each line. The last may start with "always".
//
//	point [COLOUR] | seek [COLOUR] | not_found [REASON] | call NAME [ARGS AS JSON]
//	plan [ACTIONS AS JSON] | yes [CONFIRMING TEXT] | no [RATIONALE] | say WORDS OR JSON | empty
//	flagged REPLY | ending REASON | blocked REASON | busy STATUS | daily_quota | free_tier | stall
func ScriptCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: gemini start FILE | calls N | dump FILE")
	}
	if args[0] == "start" {
		startScript(ts, ts.ReadFile(args[1]))
		return
	}
	running, ok := scripted.Load(ts)
	if !ok {
		ts.Fatalf("gemini start must come first")
	}
	server, _ := running.(*Server)
	if faults := server.Faults(); len(faults) > 0 {
		ts.Fatalf("Gemini stand-in: %s", strings.Join(faults, "\n"))
	}
	switch requests := server.Requests(); args[0] {
	case "calls":
		if strconv.Itoa(len(requests)) != args[1] {
			ts.Fatalf("the stand-in had %d requests, want %s", len(requests), args[1])
		}
	case "dump":
		var words strings.Builder
		for _, request := range requests {
			words.WriteString(request.Text())
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(words.String()), 0o600))
	default:
		ts.Fatalf("unknown: gemini %s", args[0])
	}
}

// scripted holds the newest Server of each running script.
var scripted sync.Map

func startScript(ts *testscript.TestScript, script string) {
	server := Start()
	scripted.Store(ts, server)
	ts.Defer(func() {
		server.Close()
		scripted.Delete(ts)
	})
	for line := range strings.Lines(script) {
		line, always := strings.CutPrefix(strings.TrimSpace(line), "always ")
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		reply, err := parseReply(line)
		ts.Check(err)
		if always {
			server.Always(reply)
		} else {
			server.Script(reply)
		}
	}
	for name, value := range server.Env() {
		ts.Setenv(name, value)
	}
}

func parseReply(line string) (Reply, error) {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "call":
		name, text, _ := strings.Cut(rest, " ")
		var args Args
		err := json.Unmarshal([]byte(cmp.Or(text, "{}")), &args)
		return Call(name, args), err
	case "plan":
		var actions []Args
		err := json.Unmarshal([]byte(cmp.Or(rest, "[]")), &actions)
		return Plan(actions...), err
	case "flagged":
		reply, err := parseReply(rest)
		return Flagged("This may change data.", reply), err
	case "busy":
		status, err := strconv.Atoi(rest)
		return Busy(status, time.Millisecond), err
	}
	reply, known := map[string]Reply{
		"point": PointAt(cmp.Or(rest, Marker)), "seek": Seek(cmp.Or(rest, Marker)), "not_found": NotFound(rest),
		"yes": Yes(rest), "no": No(rest), "say": Say(rest), "empty": Say(""), "ending": Ending(rest, Say("")),
		"blocked": BlockedPrompt(rest), "daily_quota": DailyQuota(), "free_tier": NotOnFreeTier(), "stall": Stall(),
	}[word]
	if !known {
		return nil, fmt.Errorf("unknown reply %q", line)
	}
	return reply, nil
}
