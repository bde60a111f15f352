package recorder

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/rpa/rpa/internal/browser"
)

// report is one message of the scripts in page/. Which fields are set depends on Kind.
type report struct {
	Kind     string
	Document string
	Sequence int
	// To is where a drag ends.
	Element, To          *browser.Summary
	Position, ToPosition *browser.Point

	Text, Read, Button, Selector string
	Texts, Modifiers             []string
	Secret, Checked              bool
	Count                        int
	// Again is a click that goes on with a series whose last click was reported too.
	Again bool
	// Focused is a key whose element is known only by its having the focus.
	Focused bool
	// Early is a shortcut that would come too soon without a wait: it goes ahead while a panel is still closing.
	Early bool
	// LineBreak is a fill that holds the line which the Enter before it has added.
	LineBreak bool
	// Code is an editor that is checked by its lines alone, and Unordered one whose lines the page keeps in no certain order.
	Code, Unordered bool
	// Upload joins an upload to the later report that has the Contents of its files.
	Upload   string
	Contents [][]byte

	frame   browser.Frame
	handled chan struct{}
}

const lostAction = "an action whose report did not arrive"

// inbox puts each document's reports back in the order that they were sent.
type inbox struct {
	// arrived has a token while there is something to take.
	arrived chan struct{}
	closed  chan struct{}

	mutex sync.Mutex
	next  map[string]int
	early map[string]map[int]*report
	ready []*report
}

func newInbox() *inbox {
	return &inbox{arrived: make(chan struct{}, 1), closed: make(chan struct{}), next: map[string]int{}, early: map[string]map[int]*report{}}
}

// receive returns once the report has been handled, which is what the page waits for.
func (in *inbox) receive(from browser.Frame, text string) {
	received := &report{frame: from, handled: make(chan struct{})}
	if json.Unmarshal([]byte(text), received) != nil {
		// An unreadable report keeps its place in the order, or the later ones would wait forever.
		received.Kind, received.Text = "missing", lostAction
	}
	in.file(received)
	select {
	case in.arrived <- struct{}{}:
	default:
	}
	select {
	case <-received.handled:
	case <-in.closed:
	}
}

func (in *inbox) file(received *report) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	document := received.Document
	if in.early[document] == nil {
		in.early[document] = map[int]*report{}
	}
	waiting := in.early[document]
	for waiting[received.Sequence] = received; waiting[in.next[document]] != nil; in.next[document]++ {
		in.ready = append(in.ready, waiting[in.next[document]])
		delete(waiting, in.next[document])
	}
}

func (in *inbox) take() (reports []*report) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	reports, in.ready = in.ready, nil
	return reports
}

// takeStranded gives the reports that still wait for an earlier one, with a mark in place of each gap.
func (in *inbox) takeStranded() (reports []*report) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for document, waiting := range in.early {
		for _, sequence := range slices.Sorted(maps.Keys(waiting)) {
			if sequence > in.next[document] {
				reports = append(reports, &report{Kind: "missing", Text: lostAction, frame: waiting[sequence].frame, handled: make(chan struct{})})
			}
			reports, in.next[document] = append(reports, waiting[sequence]), sequence+1
		}
	}
	clear(in.early)
	return reports
}

func (in *inbox) close() { close(in.closed) }
