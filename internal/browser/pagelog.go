package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mxschmitt/playwright-go"
)

// keptMessages is for each type, so that a flood of logs cannot push out an error.
const keptMessages = 1000

// Message is one entry of the browser's console. Type is log, info, warning, error, debug and so on.
type Message struct{ Type, Text, URL string }

type scriptFailure struct {
	text, url string
	line      int
	at        time.Time
}

// PageLog keeps the uncaught errors and console messages of all tabs and frames. Its fields are guarded by the session's mutex.
type PageLog struct {
	session  *Session
	errors   []scriptFailure
	messages []Message
	counts   map[string]int
}

// listen costs nothing for errors, which the driver always sends. It sends console messages only on demand.
func (l *PageLog) listen(browserContext playwright.BrowserContext) {
	browserContext.OnWebError(l.threw)
	if l.session.settings.Console {
		browserContext.OnConsole(l.logged)
	}
}

func (l *PageLog) threw(event playwright.WebError) {
	failure := scriptFailure{text: event.Error().Error(), at: time.Now()}
	if thrown, is := errors.AsType[*playwright.Error](event.Error()); is {
		if failure.text = thrown.Message; thrown.Name != "" {
			failure.text = thrown.Name + ": " + thrown.Message
		}
	}
	if place := event.Location(); place != nil {
		failure.url, failure.line = place.URL, place.Line+1
	}
	l.session.update(func() { l.errors = appendLatest(l.errors, failure, keptMessages) })
}

func messageOf(event playwright.ConsoleMessage) Message {
	return Message{Type: event.Type(), Text: event.Text(), URL: event.Location().URL}
}

func (l *PageLog) logged(event playwright.ConsoleMessage) {
	message := messageOf(event)
	l.session.update(func() {
		if l.counts[message.Type]++; l.counts[message.Type] > keptMessages {
			oldest := slices.IndexFunc(l.messages, func(known Message) bool { return known.Type == message.Type })
			l.messages = slices.Delete(l.messages, oldest, oldest+1)
		}
		l.messages = append(l.messages, message)
	})
}

// Errors are the uncaught exceptions and rejections so far, as in "TypeError: x is not a function".
func (l *PageLog) Errors() []string {
	return read(l.session, func() (texts []string) {
		for _, failure := range l.errors {
			texts = append(texts, failure.text)
		}
		return texts
	})
}

// Console gives the messages so far. Without Settings.Console, they are the last 200 that the driver keeps for each open tab.
func (l *PageLog) Console(ctx context.Context) (messages []Message, err error) {
	s := l.session
	if s.settings.Console {
		return read(s, func() []Message { return slices.Clone(l.messages) }), nil
	}
	for _, tab := range read(s, s.Tabs.open) {
		events, err := call(ctx, s, func() ([]playwright.ConsoleMessage, error) {
			return tab.page.ConsoleMessages(playwright.PageConsoleMessagesOptions{Filter: playwright.ConsoleMessagesFilterAll})
		})
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			messages = append(messages, messageOf(event))
		}
	}
	return messages, nil
}
