package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	// triedFile stands in the flow's folder for the file of a step that has none yet.
	triedFile  = "step"
	mostSteps  = 50
	mostEvents = 12
	// longestAnswer is how long the outline after a step waits for the site's server.
	longestAnswer = 5 * time.Second
)

// tried is a step that passed, or that failed after it had acted. Its number is its place in the page's list, from 1.
type tried struct {
	text    string
	verb    string
	learned *lockfile.Changes
	failed  bool
	// from and to are the page's address before and after it.
	from, to string
}

type stepInput struct {
	Steps string `json:"steps" jsonschema:"YAML: one step, such as click: {role: button, name: Save}, or a list with a dash before each step"`
	Page  string `json:"page,omitempty" jsonschema:"The page's name from open. By default, the one used last."`
}

func (s *server) step(ctx context.Context, out *reply, in stepInput) error {
	p, err := s.page(in.Page)
	if err != nil {
		return err
	}
	texts := splitSteps(in.Steps)
	if len(texts) == 0 || len(texts) > mostSteps {
		return fault.BadUsage("give from 1 to %d steps", mostSteps).WithHint("write them as in a flow: click: {role: button, name: Save}")
	}
	session := p.Session()
	sent := session.Effects.Sent()
	if err := s.try(ctx, out, p, texts); err != nil {
		return err
	}
	// An agent that is not shown a dialog which opens late would click again.
	if session.Effects.Sent() > sent {
		_ = session.SettleFully(ctx, longestAnswer) // The outline that follows has the same error.
	}
	return p.sayChanges(ctx, out)
}

// splitSteps gives each step of a list without its dash. It cuts the text itself, which keeps the author's spelling and comments.
func splitSteps(text string) (steps []string) {
	var items [][]string
	listed := false
	for _, line := range dedent(strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")) {
		starts := line == "-" || strings.HasPrefix(line, "- ")
		switch {
		case strings.HasPrefix(line, "#") || items == nil && strings.TrimSpace(line) == "":
		case starts && (listed || items == nil):
			items, listed = append(items, []string{" " + line[1:]}), true
		case items == nil:
			items = [][]string{{line}}
		default:
			items[len(items)-1] = append(items[len(items)-1], line)
		}
	}
	for _, item := range items {
		steps = append(steps, strings.Trim(strings.Join(dedent(item), "\n"), "\n"))
	}
	return steps
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func dedent(lines []string) []string {
	least := -1
	for _, line := range lines {
		if !isBlank(line) && (least < 0 || indentOf(line) < least) {
			least = indentOf(line)
		}
	}
	for i, line := range lines {
		lines[i] = line[min(max(least, 0), indentOf(line)):]
	}
	return lines
}

// try runs the steps up to the first that fails, and none if one is not valid.
func (s *server) try(ctx context.Context, out *reply, p *page, texts []string) error {
	loader, steps := s.loader(), make([]*spec.Step, len(texts))
	for i, text := range texts {
		var err error
		if steps[i], err = loader.ParseStep(filepath.Join(filepath.Dir(p.path), triedFile), text); err != nil {
			out.say("Nothing was done, since a step is not valid:")
			return err
		}
		if err := s.checkFiles(&spec.Flow{File: p.path, Steps: steps[i : i+1]}); err != nil {
			return err
		}
	}
	for i, step := range steps {
		out.progress(ctx, firstLine(texts[i]))
		if passed := p.tryOne(ctx, out, step, texts[i]); !passed {
			if left := len(steps) - i - 1; left > 0 {
				out.say("Not tried: the %d after it.", left)
			}
			break
		}
	}
	return nil
}

var untilKey = lazy.Regexp(`(?m)\nuntil:.*(\n +.*)*`)

func (p *page) tryOne(ctx context.Context, out *reply, step *spec.Step, text string) bool {
	var events []result.Event
	p.onEvent = func(event result.Event) { events = append(events, event) }
	defer func() { p.onEvent = nil }()
	session := p.Session()
	own, sent := &tried{text: text, verb: step.Verb, from: session.URL()}, session.Effects.Sent()
	learned, err := p.Try(ctx, step)
	if _, skips := errors.AsType[*stepenv.Skip](err); skips {
		err = nil
	}
	acted := session.Effects.Sent() > sent
	if acted {
		_ = session.Settle(ctx) // The outline that follows has the same error.
	}
	own.learned, own.to = learned, session.URL()
	number, shown := len(p.tried)+1, out.short(firstLine(text), longestText)
	if err == nil || acted {
		p.tried = append(p.tried, own)
	}
	switch {
	case err == nil && wasSkipped(events):
		out.say("Step %d was skipped here, and is kept: %s", number, shown)
	case err == nil:
		out.say("Step %d passed: %s", number, shown)
	case !acted:
		out.say("Failed, with no effect, and is not kept: %s", shown)
	case step.Verb != spec.VerbSteps && step.Verb != spec.VerbUse && strings.HasPrefix(err.Error(), step.Verb+" failed: until: ") && untilKey().MatchString(text):
		own.text = untilKey().ReplaceAllString(text, "")
		out.say("Step %d acted, but its until failed. It is kept without the until, so do not repeat it: %s", number, shown)
	default:
		own.failed = true
		out.say("Step %d failed after it had acted on the page. It cannot be saved, and later steps must not rely on what it did: %s", number, shown)
	}
	out.sayEvents(events, false)
	if err != nil {
		out.sayFailure(p.Failure(err), "")
	} else if step.As != "" && step.Verb != spec.VerbSteps {
		if value, err := p.Value(ctx, "vars."+step.As); err == nil {
			out.sayValue("  vars."+step.As, value)
		}
	}
	return err == nil
}

func wasSkipped(events []result.Event) bool {
	return !slices.ContainsFunc(events, func(event result.Event) bool {
		return event.Type == result.StepFinished && event.Step.Status != result.Skipped
	})
}

func firstLine(text string) string {
	line, _, more := strings.Cut(text, "\n")
	if more {
		line += " …"
	}
	return line
}

// sayEvents tells of heals, refusals, warnings and notes. Where there are many, the last are nearest to a failure.
func (r *reply) sayEvents(events []result.Event, withLines bool) {
	var lines []string
	for _, event := range events {
		line := describeEvent(event)
		if line != "" && withLines && event.Line > 0 {
			line = fmt.Sprintf("line %d: %s", event.Line, line)
		}
		if line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if more := len(lines) - mostEvents; more > 0 {
		lines = append([]string{fmt.Sprintf("(%d earlier notes are left out)", more)}, lines[more:]...)
	}
	for _, line := range lines {
		r.say("  %s", r.short(line, 3*longestText))
	}
}

func describeEvent(event result.Event) string {
	switch event.Type {
	case result.Logged:
		return event.Message
	case result.Warned:
		return "warning: " + event.Message
	case result.Healed:
		return fmt.Sprintf("healed: %s no longer matches, and %s was used (%s). If that is right, save the step with the new target, in lines and yaml.", event.Heal.From, event.Heal.To, event.Heal.Reason)
	case result.Refused:
		return fmt.Sprintf("healing refused %s: %s", cmp.Or(event.Refusal.Element, "to guess"), event.Refusal.Reason)
	}
	return ""
}
