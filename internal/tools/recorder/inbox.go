package recorder

import (
	"encoding/json"
	"sync"

	"github.com/rpa/rpa/internal/browser"
)

// report is one message of page/watch.js. Which fields are set depends on Kind.
type report struct {
	Kind     string
	Document string
	Sequence int
	Element  *browser.Summary

	Text, Read, Button string
	Texts, Modifiers   []string
	Secret, Checked    bool
	Count              int
	Position           *browser.Point

	frame   browser.Frame
	handled chan struct{}
}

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
		received.Kind = ""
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

func (in *inbox) close() { close(in.closed) }
