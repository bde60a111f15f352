// Package eventlog collects the events, screenshots and step results of one running flow.
// Everything that it writes or returns has passed the redactor.
package eventlog

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/pkg/result"
)

// EventsFile is the name of the log in a flow's folder.
const EventsFile = "events.jsonl"

// Log belongs to the goroutine that runs its flow.
type Log struct {
	out      string
	redactor *secret.Redactor
	onEvent  func(result.Event)
	events   *os.File
	started  time.Time
	flow     result.Flow
	// open are the steps in progress, the innermost last.
	open     []openStep
	pictures int
	// names counts the uses of each name that the flow chose for a picture.
	names   map[string]int
	diskErr error
}

type openStep struct {
	index   int
	started time.Time
}

// Begin starts the log of a flow whose name, file, row, key and folder are set. Out is the results folder.
func Begin(out string, flow result.Flow, redactor *secret.Redactor, onEvent func(result.Event)) *Log {
	flow.Steps, flow.Outputs = []result.Step{}, map[string]any{}
	l := &Log{out: out, redactor: redactor, onEvent: onEvent, started: time.Now(), flow: flow, names: map[string]int{}}
	err := os.MkdirAll(l.Path(""), 0o755)
	if err == nil {
		l.events, err = os.OpenFile(l.Path(EventsFile), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	}
	l.check(err)
	l.emit(result.Event{Type: result.FlowStarted})
	return l
}

// End closes the log. Finish sets the flow's status, error and outputs.
func (l *Log) End(finish func(*result.Flow)) result.Flow {
	finish(&l.flow)
	l.flow.DurationMS = time.Since(l.started).Milliseconds()
	outputs := l.maskOutputs()
	flow := l.clean(l.flow)
	flow.Outputs = outputs
	event := l.stamp(result.Event{Type: result.FlowFinished})
	// The log has the steps already.
	brief := flow
	brief.Steps, event.Result = []result.Step{}, &brief
	l.log(event)
	if l.events != nil {
		_ = l.events.Close() // Every write was checked.
	}
	event.Result = &flow
	l.onEvent(event)
	return flow
}

// maskOutputs gives the flow's outputs without secrets, and notes which of them are no longer whole.
func (l *Log) maskOutputs() map[string]any {
	redactor := l.redactor.ForData()
	for _, name := range slices.Sorted(maps.Keys(l.flow.Outputs)) {
		if secret.Shows(redactor, map[string]any{name: l.flow.Outputs[name]}) {
			l.flow.MaskedOutputs = append(l.flow.MaskedOutputs, name)
			l.Warn(fmt.Sprintf("the output %s is masked: it holds a secret's value, which is shown as %s", name, secret.Mask))
		}
	}
	return secret.Clean(redactor, l.flow.Outputs)
}

// clean redacts everything except the paths of our own files, where masking a short secret would break a link.
func (l *Log) clean(flow result.Flow) result.Flow {
	cleaned := secret.Clean(l.redactor, flow)
	cleaned.File, cleaned.Dir, cleaned.Captures = flow.File, flow.Dir, flow.Captures
	keepPaths(cleaned.Error, flow.Error)
	for i, step := range flow.Steps {
		keepPaths(cleaned.Steps[i].Error, step.Error)
		for j, picture := range step.Pictures {
			cleaned.Steps[i].Pictures[j].Path = picture.Path
		}
		for j, call := range step.ModelCalls {
			cleaned.Steps[i].ModelCalls[j].Picture = call.Picture
		}
	}
	return cleaned
}

func keepPaths(cleaned, original *result.Failure) {
	if original != nil {
		cleaned.File, cleaned.Screenshot = original.File, original.Screenshot
	}
}

// Err is the first failure to write to the results folder.
func (l *Log) Err() error { return l.diskErr }

func (l *Log) check(err error) {
	if err != nil && l.diskErr == nil {
		l.diskErr = fault.Broken("the results could not be written: %w", err).WithHint("free some space, or name another folder with --out")
	}
}

// Path is the path of a file in the flow's folder.
func (l *Log) Path(name string) string {
	return filepath.Join(l.out, filepath.FromSlash(l.flow.Dir), filepath.FromSlash(name))
}

// Save writes a file into the flow's folder, and gives its path as results hold it.
func (l *Log) Save(name string, content []byte) string {
	l.check(os.MkdirAll(filepath.Dir(l.Path(name)), 0o755))
	l.check(os.WriteFile(l.Path(name), content, 0o644))
	return path.Join(l.flow.Dir, filepath.ToSlash(name))
}

// SavePicture saves a PNG under a new name that ends in this label.
func (l *Log) SavePicture(label string, png []byte) string {
	l.pictures++
	return l.Save(fmt.Sprintf("%03d-%s.png", l.pictures, label), png)
}

// SaveAs saves a picture under a name that the flow chose. A name that comes again, as in a loop, gets -2, -3 and so on.
func (l *Log) SaveAs(name string, png []byte) string {
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	// Some file systems ignore letter case.
	key := func(name string) string { return strings.ToLower(filepath.Clean(name)) }
	for wanted := key(name); l.names[key(name)] > 0; {
		l.names[wanted]++
		name = fmt.Sprintf("%s-%d%s", stem, l.names[wanted], extension)
	}
	l.names[key(name)] = 1
	return l.Save(name, png)
}

// Captured notes a trace or HAR file in the flow's folder.
func (l *Log) Captured(name string) {
	if !slices.Contains(l.flow.Captures, name) {
		l.flow.Captures = append(l.flow.Captures, name)
	}
}

// SetBaseURL keeps the first one, which is the flow's own and not its session's.
func (l *Log) SetBaseURL(address string) {
	if parsed, err := url.Parse(address); err == nil && l.flow.BaseURL == "" {
		if l.flow.BaseURL = address; parsed.User != nil {
			parsed.User = nil
			l.flow.BaseURL = parsed.String()
		}
	}
}

// Continued notes that the flow goes on after a failure.
func (l *Log) Continued(failure *result.Failure) {
	for i := range slices.Backward(l.flow.Steps) {
		if step := &l.flow.Steps[i]; step.Error == failure {
			step.Continued = true
			return
		}
	}
}

// BeginStep opens a step. Steps nest: a handler's steps run inside the step that they interrupt.
func (l *Log) BeginStep(step result.Step) {
	if step.File == l.flow.File {
		step.File = ""
	}
	step.Depth = len(l.open)
	l.open = append(l.open, openStep{len(l.flow.Steps), time.Now()})
	l.flow.Steps = append(l.flow.Steps, step)
	l.emit(result.Event{Type: result.StepStarted, Step: &step})
}

// EndStep closes the innermost step.
func (l *Log) EndStep(status result.Status, failure *result.Failure) {
	step, last := l.Step(), len(l.open)-1
	step.Status, step.Error, step.DurationMS = status, failure, time.Since(l.open[last].started).Milliseconds()
	l.emit(result.Event{Type: result.StepFinished, Step: new(*step)})
	l.open = l.open[:last]
}

// Step is the innermost step in progress, until the next one begins. Between steps, what is set on it is dropped.
func (l *Log) Step() *result.Step {
	if len(l.open) == 0 {
		return &result.Step{}
	}
	return &l.flow.Steps[l.open[len(l.open)-1].index]
}

// StepBegan is when the innermost step in progress began. Between steps it is now.
func (l *Log) StepBegan() time.Time {
	if len(l.open) == 0 {
		return time.Now()
	}
	return l.open[len(l.open)-1].started
}

// Note adds a message to the step.
func (l *Log) Note(message string) {
	l.Step().Notes = append(l.Step().Notes, message)
	l.emit(result.Event{Type: result.Logged, Message: message})
}

// Warn adds a warning to the flow, once.
func (l *Log) Warn(message string) {
	if !slices.Contains(l.flow.Warnings, message) {
		l.flow.Warnings = append(l.flow.Warnings, message)
		l.emit(result.Event{Type: result.Warned, Message: message})
	}
}

// Acted logs an action that was carried out, and the length of what it typed.
func (l *Log) Acted(what string, typed int) {
	l.emit(result.Event{Type: result.Acted, Message: what, ValueLength: typed})
}

// Healed logs that the step's element was found by a fallback, and not by its own locator.
func (l *Log) Healed(rung result.Rung, heal result.Heal) {
	l.flow.Healed = true
	l.Step().ResolvedBy, l.Step().Heal = rung, &heal
	l.emit(result.Event{Type: result.Healed, Message: string(rung), Heal: &heal})
}

// Refused logs an element that a fallback considered and rejected.
func (l *Log) Refused(refusal result.Refusal) {
	l.Step().Refusals = append(l.Step().Refusals, refusal)
	l.emit(result.Event{Type: result.Refused, Refusal: &refusal})
}

// Paused logs that the step waits for a person, and gives the pause completed and redacted.
func (l *Log) Paused(pause result.Pause) result.Pause {
	pause.Flow = l.flow.Name
	if l.flow.Row != nil {
		pause.Row = *l.flow.Row
	}
	if l.flow.Key != nil {
		pause.Key = *l.flow.Key
	}
	l.Note("waiting for a person: " + pause.Message)
	event := l.stamp(result.Event{Type: result.Paused, Pause: &pause})
	event.Pause.File, event.Pause.Deadline = l.flow.File, pause.Deadline
	if pictures := l.Step().Pictures; len(pictures) > 0 {
		event.Pause.Screenshot = pictures[len(pictures)-1].Path
	}
	l.log(event)
	l.onEvent(event)
	return *event.Pause
}

// Show adds a saved picture to the step's replay.
func (l *Log) Show(picture result.Picture) {
	l.Step().Pictures = append(l.Step().Pictures, picture)
}

// ModelCalled logs a call, and saves the exact picture that went with it.
func (l *Log) ModelCalled(call result.ModelCall, png []byte) {
	if png != nil {
		call.Picture = l.SavePicture(call.Purpose, png)
	}
	l.flow.ModelCalls++
	l.flow.ModelTokens += call.Tokens
	l.Step().ModelCalls = append(l.Step().ModelCalls, call)
	l.emit(result.Event{Type: result.ModelCalled, Model: &call})
}

func (l *Log) emit(event result.Event) {
	event = l.stamp(event)
	l.log(event)
	l.onEvent(event)
}

func (l *Log) stamp(event result.Event) result.Event {
	event.Time, event.Flow, event.Line = time.Now(), l.flow.Name, l.Step().Line
	if l.flow.Row != nil {
		event.Row = *l.flow.Row
	}
	event = secret.Clean(l.redactor, event)
	event.File = l.flow.File
	return event
}

func (l *Log) log(event result.Event) {
	if l.events == nil {
		return
	}
	l.check(jsonvalue.WriteJSON(l.events, event, ""))
}
