// Package notify tells webhooks, Slack and Teams how a run ended, and that it waits for a person.
package notify

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/rpa/rpa/internal/base/secret"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	// pauseInterval is the least time between two messages about pauses, so that a batch does not send one for each row.
	pauseInterval = 15 * time.Minute
	// interruptGrace is how long a message may hold up a run that was interrupted.
	interruptGrace = 5 * time.Second
)

// Notifier sends the messages of one run. Nothing that happens to them changes the run's result.
type Notifier struct {
	// RunID and Link, which may be empty, go into each message.
	RunID, Link string
	Getenv      func(string) string
	// Warn is told of each message that could not be sent.
	Warn func(message string)

	receivers []*receiver
	// redactor knows the receivers' addresses and keys. The run's own secrets are already out of its results.
	redactor secret.Redactor
	sending  sync.WaitGroup
}

// receiver is one address, however many flows and entries name it.
type receiver struct {
	endpoint
	// variable holds the address, and stands for it in warnings.
	variable string
	// on has the occasions that each flow's file asks for.
	on        map[string][]string
	names     []string
	lastPause time.Time
}

// Add finds the receivers of the run's flows. Call it before the first event.
func (n *Notifier) Add(flows []*spec.Flow) {
	warned := map[string]bool{}
	for _, flow := range flows {
		for _, entry := range flow.Notify {
			to, err := readEndpoint(entry, n.Getenv)
			if err != nil {
				if !warned[err.Error()] {
					warned[err.Error()] = true
					n.Warn(fmt.Sprintf("notify will send nothing to its %s receiver: %v", entry.Service, err))
				}
				continue
			}
			n.redactor.Add(to.address)
			n.redactor.Add(to.secret)
			at := slices.IndexFunc(n.receivers, func(r *receiver) bool { return r.endpoint == to })
			if at < 0 {
				at, n.receivers = len(n.receivers), append(n.receivers, &receiver{endpoint: to, variable: entry.Env, on: map[string][]string{}})
			}
			r := n.receivers[at]
			if r.on[flow.File] == nil {
				r.names = append(r.names, flow.Name)
			}
			r.on[flow.File] = append(r.on[flow.File], entry.On...)
		}
	}
}

// Event sends word of a pause, without holding up the flow. Events must come one at a time.
func (n *Notifier) Event(ctx context.Context, event result.Event) {
	if event.Pause == nil {
		return
	}
	for _, r := range n.receivers {
		if slices.Contains(r.on[event.File], "pause") && (r.lastPause.IsZero() || time.Since(r.lastPause) >= pauseInterval) {
			r.lastPause = time.Now()
			n.send(ctx, r, pauseMessage(*event.Pause))
		}
	}
}

// Finish sends each receiver at most one message about the run, and waits for all that are on their way.
// The run is nil where err kept it from starting.
func (n *Notifier) Finish(ctx context.Context, run *result.Run, err error) {
	for _, r := range n.receivers {
		if m, wanted := r.runMessage(run, err); wanted {
			n.send(ctx, r, m)
		}
	}
	n.sending.Wait()
}

func (n *Notifier) send(ctx context.Context, r *receiver, m message) {
	m.Timestamp, m.Data.RunID = time.Now().UTC(), n.RunID
	m = m.clean(&n.redactor)
	m.Data.Link = n.Link
	n.sending.Go(func() {
		later, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(interruptGrace, cancel) })()
		if err := r.post(later, m.encode(r.service)); err != nil {
			n.Warn(n.redactor.Text(fmt.Sprintf("notify could not reach the %s receiver in %s: %v", r.service, r.variable, err)))
		}
	})
}
