package runner

import (
	"context"
	"time"

	"github.com/rpa/rpa/internal/report/notify"
	"github.com/rpa/rpa/pkg/result"
)

// addNotifier makes the notifier of a resolved request, and has it told of the request's events.
func (q *Request) addNotifier(ctx context.Context) *notify.Notifier {
	onEvent := q.OnEvent
	notifier := &notify.Notifier{RunID: q.ID, Link: q.Link, Getenv: q.Getenv, Warn: func(message string) {
		onEvent(Event{Time: time.Now(), Type: result.Warned, Message: message})
	}}
	q.OnEvent = oneAtATime(func(event Event) {
		notifier.Event(ctx, event)
		onEvent(event)
	})
	return notifier
}
