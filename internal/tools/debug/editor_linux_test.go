package debug_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/rpa/rpa/internal/tools/debug"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEditingAndHistoryOnAPseudoTerminal(t *testing.T) {
	outside := must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))
	defer outside.Close()
	if err := unix.IoctlSetPointerInt(int(outside.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	terminal := must(os.OpenFile(fmt.Sprint("/dev/pts/", must(unix.IoctlGetInt(int(outside.Fd()), unix.TIOCGPTN))), os.O_RDWR|unix.O_NOCTTY, 0))
	defer terminal.Close()
	typed := make(chan byte, 1024)
	go func() {
		for keyboard := bufio.NewReader(terminal); ; {
			key, err := keyboard.ReadByte()
			if err != nil {
				return
			}
			typed <- key
		}
	}()
	editor, screen := debug.NewEditor(terminal, func() <-chan byte { return typed }, terminal), bufio.NewReader(outside)
	modes := *must(unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS))

	const up, down, left, ended = "\x1b[A", "\x1b[B", "\x1b[D", "(ended)"
	for _, c := range []struct{ keys, want string }{
		{"eval 12" + left + " + \r", "eval 1 + 2"},
		{"trget é\x7fa\x01\x06a\r", "target a"},
		{"\r", ""},
		{"y\r", "y"},
		{up + up + "3\r", "eval 1 + 23"},
		{up + up + up + down + "\x17b\r", "target b"},
		{"dropped" + left + "\x03skip\r", "skip"},
		{"one\rtwo\r", "one"},
		{"", "two"},
		{"\x04", ended},
		{"\x03", ended},
		{"interrupt", ended},
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		prompted := make(chan struct{})
		go func() {
			defer close(prompted)
			// The prompt shows once the terminal is raw.
			if must(screen.ReadString('>')); c.keys == "interrupt" {
				interrupt()
			} else {
				must(outside.WriteString(c.keys))
			}
		}()
		line, ok := editor.ReadLine(ctx, "debug> ")
		<-prompted
		if interrupt(); !ok {
			line = ended
		}
		if line != c.want {
			t.Errorf("%q gave %q, want %q", c.keys, line, c.want)
		}
		if *must(unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)) != modes {
			t.Errorf("%q left the terminal raw", c.keys)
		}
	}
}
