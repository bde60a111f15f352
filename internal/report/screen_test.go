package report

import (
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/pkg/result"
)

func TestLiveLineFitsAndIsClearedForOutput(t *testing.T) {
	var out strings.Builder
	s := &screen{out: &out, columns: func() int { return 8 }, stop: make(chan struct{})}
	status := func(time.Time) string { return "日本語の状態" }
	s.print("", status)
	s.print("", status)
	s.print("one\n", status)
	s.pause()
	s.print("two\n", status)
	s.resume()
	s.print("", status)
	s.close()
	s.close()
	s.print("three\n", status)
	want := "日本語…" + eraseLine + "one\n日本語…" + eraseLine + "two\n日本語…" + eraseLine + "three\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestBarCountsARetriedRowOnce(t *testing.T) {
	var p progress
	began := time.Unix(0, 0)
	p.track(result.Event{Type: result.RunStarted, Time: began, Total: 10, Rows: 10})
	for row, statuses := range [][]result.Status{{result.Failed, result.Passed}, {result.InDoubt}} {
		for _, status := range statuses {
			p.track(result.Event{Type: result.FlowFinished, Row: row + 1, Result: &result.Flow{Status: status}})
		}
	}
	want := "⠋ ████░░░░░░░░░░░░░░░░ 2/10  1 passed, 1 in doubt  1m20s left"
	if got := p.status(began.Add(20 * time.Second)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
