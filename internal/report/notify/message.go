package notify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/result"
)

// These limits keep a message within what Slack and Teams take.
const (
	maxListed = 10
	maxText   = 200
)

// message is the body of a webhook. Slack and Teams get its text.
type message struct {
	Version   int       `json:"version"`
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      data      `json:"data"`
}

type data struct {
	RunID   string                `json:"run_id"`
	Link    string                `json:"link,omitempty"`
	Status  result.Status         `json:"status"`
	Summary string                `json:"summary"`
	Counts  map[result.Status]int `json:"counts,omitempty"`
	Healed  int                   `json:"healed"`
	// Flows are the first of those that need attention, and More counts the rest.
	Flows []flowNote `json:"flows"`
	More  int        `json:"more"`
}

type flowNote struct {
	Name    string        `json:"name"`
	Row     int           `json:"row,omitempty"`
	Key     string        `json:"key,omitempty"`
	Status  result.Status `json:"status"`
	Message string        `json:"message"`
}

const paused result.Status = "paused"

func pauseMessage(pause result.Pause) message {
	return message{Version: 1, Type: "run.paused", Data: data{
		Status: paused, Summary: fmt.Sprintf("%s waits for a person until %s", pause.Flow, pause.Deadline.Format("2006-01-02 15:04 MST")),
		Flows: []flowNote{{Name: pause.Flow, Row: pause.Row, Key: pause.Key, Status: paused, Message: pause.Message}},
	}}
}

// urgency orders statuses by how soon a person should look.
var urgency = []result.Status{result.InDoubt, result.Failed, result.Errored, result.Interrupted, result.Passed, result.Skipped}

// runMessage covers the flows that name this receiver. It reports whether any of them asks for a message.
func (r *receiver) runMessage(run *result.Run, err error) (_ message, wanted bool) {
	d, title := data{Counts: map[result.Status]int{}, Flows: []flowNote{}}, r.names[0]
	if len(r.names) > 1 {
		title = fmt.Sprintf("%d flows", len(r.names))
	}
	run = cmp.Or(run, &result.Run{})
	// stopped is a failure of the whole run, which concerns every flow.
	stopped := flowNote{Name: title, Status: result.Errored}
	switch {
	case run.Status == result.Interrupted:
		stopped.Status, stopped.Message = result.Interrupted, "the run was interrupted"
	case run.Error != nil:
		stopped.Message = run.Error.Message
	case err != nil:
		stopped.Message = err.Error()
	}
	for _, on := range r.on {
		wanted = wanted || slices.Contains(on, "always") || stopped.Message != "" && slices.Contains(on, "failure")
	}
	for i := range run.Flows {
		flow := &run.Flows[i]
		on, failed := r.on[flow.File], flow.Status != result.Passed && flow.Status != result.Skipped
		if on == nil {
			continue
		}
		wanted = wanted || failed && slices.Contains(on, "failure") || flow.Healed && slices.Contains(on, "heal")
		d.Counts[flow.Status]++
		if flow.Healed {
			d.Healed++
		}
		if failed || flow.Healed {
			d.Flows = append(d.Flows, noteOf(flow))
		}
	}
	slices.SortStableFunc(d.Flows, func(a, b flowNote) int { return slices.Index(urgency, a.Status) - slices.Index(urgency, b.Status) })
	if stopped.Message != "" {
		d.Flows = slices.Insert(d.Flows, 0, stopped)
	}
	d.conclude(title)
	return message{Version: 1, Type: "run.finished", Data: d}, wanted
}

// conclude sets the status and the summary, and shortens the list.
func (d *data) conclude(title string) {
	var counts []string
	for _, status := range urgency {
		if d.Counts[status] > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", d.Counts[status], inWords(status)))
		}
	}
	if d.Healed > 0 {
		counts = append(counts, fmt.Sprintf("%d healed", d.Healed))
	}
	noted := make([]result.Flow, len(d.Flows))
	for i, note := range d.Flows {
		noted[i].Status = note.Status
	}
	d.Status, d.Summary = result.Overall(noted), title+": "+cmp.Or(strings.Join(counts, ", "), "nothing ran")
	if d.More = max(len(d.Flows)-maxListed, 0); d.More > 0 {
		d.Flows = d.Flows[:maxListed]
	}
}

func noteOf(flow *result.Flow) flowNote {
	note := flowNote{Name: flow.Name, Row: *cmp.Or(flow.Row, new(0)), Key: *cmp.Or(flow.Key, new("")), Status: flow.Status}
	switch {
	case flow.Error != nil:
		note.Message = flow.Error.Message
	case flow.Healed:
		note.Message = "a step was healed; review it with rpa heal"
	}
	return note
}

func inWords(status result.Status) string { return strings.ReplaceAll(string(status), "_", " ") }

// clean makes each text one short line. It redacts first, so that no half of a secret is left.
func (m message) clean(redactor *secret.Redactor) message {
	oneLine := func(text string, limit int) string {
		words := strings.FieldsFunc(redactor.Text(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
		line := []rune(strings.Join(words, " "))
		if len(line) > limit {
			return string(line[:limit]) + "…"
		}
		return string(line)
	}
	m.Data.Summary = oneLine(m.Data.Summary, maxText)
	for i := range m.Data.Flows {
		note := &m.Data.Flows[i]
		note.Name, note.Key, note.Message = oneLine(note.Name, maxText/4), oneLine(note.Key, maxText/4), oneLine(note.Message, maxText)
	}
	return m
}

func (d data) lines() []string {
	lines := []string{d.Summary}
	for _, note := range d.Flows {
		line := note.Name
		if note.Row > 0 {
			line += fmt.Sprintf(", row %d", note.Row)
		}
		if note.Key != "" {
			line += " (" + note.Key + ")"
		}
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s, %s: %s", line, inWords(note.Status), note.Message), ": "))
	}
	if d.More > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", d.More))
	}
	return lines
}

type object = map[string]any

func (m message) encode(service string) []byte {
	var body any = m
	switch service {
	case "slack":
		body = slackBody(m.Data)
	case "teams":
		body = teamsBody(m.Data)
	}
	encoded, _ := json.Marshal(body) // It holds only texts, numbers and the present time.
	return encoded
}

// slackBody escapes the three characters of Slack's mentions and links, and turns off its other markup.
func slackBody(d data) object {
	text := strings.TrimSpace(strings.Join(append(d.lines(), d.Link), "\n"))
	return object{
		"text":   strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text),
		"mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
	}
}

// teamsBody is an Adaptive Card of TextRuns, which unlike TextBlocks are not read as Markdown.
func teamsBody(d data) object {
	var blocks []object
	for i, line := range d.lines() {
		// {{DATE(...)}} and {{TIME(...)}} would be evaluated.
		run := object{"type": "TextRun", "text": strings.NewReplacer("{DATE(", "{ DATE(", "{TIME(", "{ TIME(").Replace(line)}
		if i == 0 {
			run["weight"] = "Bolder"
		}
		blocks = append(blocks, object{"type": "RichTextBlock", "inlines": []object{run}})
	}
	card := object{"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2", "body": blocks}
	if d.Link != "" {
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": "Open the run", "url": d.Link}}
	}
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}
