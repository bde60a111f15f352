package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
)

func TestOnlyAYesToThisQuestionApproves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stdin, keyboard := io.Pipe()
		var shown strings.Builder
		getenv := func(string) string { return "" }
		terminal := report.NewTerminal(io.Discard, "out", getenv)
		defer terminal.Close()
		person := (&console{stdin: stdin, stderr: &shown, getenv: getenv}).newPrompter(terminal)
		ask := func(typed string) bool {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			time.AfterFunc(time.Second, func() { fmt.Fprint(keyboard, typed) })
			approved, _ := person.approve(ctx, result.Pause{Flow: "pay", Row: 2, Message: "Pay?\x1b[2K"})
			synctest.Wait()
			return approved
		}
		for typed, want := range map[string]bool{"y\n": true, " YES\r\n": true, "\n": false, "n\n": false, "yesterday\n": false, "": false} {
			if ask(typed) != want {
				t.Errorf("%q: want %v", typed, want)
			}
		}
		if !ask("y\ny\n") || ask("") {
			t.Error("a second yes answered a question that was not shown yet")
		}
		_ = keyboard.Close()
		if ask("") {
			t.Error("the end of input approved")
		}
		time.Sleep(time.Minute)
		if !strings.Contains(shown.String(), `pay, row 2 waits until 00:00:00: "Pay?\x1b[2K"`+"\nApprove? [y/N] ") {
			t.Error(shown.String())
		}
	})
}
