package report

import (
	"io"
	"time"

	"golang.org/x/term"
)

const (
	eraseLine       = "\r\x1b[K"
	refreshInterval = 100 * time.Millisecond
	usualColumns    = 80
)

// StyleFor colours a terminal, unless NO_COLOR is set. FORCE_COLOR colours a log too.
func StyleFor(out io.Writer, getenv func(string) string) Style {
	forced := getenv("FORCE_COLOR") != "" && getenv("FORCE_COLOR") != "0"
	return Style{Color: getenv("NO_COLOR") == "" && (forced || columnsOf(out, getenv) != nil)}
}

// columnsOf is nil unless out is a terminal that understands escape sequences.
func columnsOf(out io.Writer, getenv func(string) string) func() int {
	file, ok := out.(interface{ Fd() uintptr })
	if !ok || getenv("TERM") == "dumb" || !term.IsTerminal(int(file.Fd())) || !enableEscapes(file.Fd()) {
		return nil
	}
	return func() int {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
		return usualColumns
	}
}

// screen prints lines, and on a terminal keeps one live line below them. Its owner serialises calls.
type screen struct {
	out     io.Writer
	columns func() int
	shown   string
	pauses  int
	stop    chan struct{}
}

// newScreen calls refresh from a goroutine of its own for as long as the screen is live.
func newScreen(out io.Writer, getenv func(string) string, refresh func()) *screen {
	s := &screen{out: out, columns: columnsOf(out, getenv), stop: make(chan struct{})}
	if s.live() {
		go func() {
			for ticks := time.Tick(refreshInterval); ; {
				select {
				case <-ticks:
					refresh()
				case <-s.stop:
					return
				}
			}
		}()
	}
	return s
}

func (s *screen) live() bool { return s.columns != nil }

func (s *screen) print(lines string, status func(now time.Time) string) {
	next := ""
	if s.live() && s.pauses == 0 {
		// A line that wrapped could not be erased.
		next = clip(status(time.Now()), s.columns()-1)
	}
	s.write(lines, next)
}

func (s *screen) write(lines, status string) {
	if lines == "" && status == s.shown {
		return
	}
	text := escapeCommands(lines) + status
	if s.shown != "" {
		text = eraseLine + text
	}
	s.shown = status
	_, _ = io.WriteString(s.out, text) // A closed pipe is no reason to stop a run.
}

func (s *screen) pause() {
	s.pauses++
	s.write("", "")
}

func (s *screen) resume() { s.pauses-- }

func (s *screen) close() {
	if s.live() {
		s.write("", "")
		s.columns = nil
		close(s.stop)
	}
}
