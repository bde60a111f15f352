package importer

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/internal/tools/flowfile"
)

// windows is where a test's commands go. Windows are numbered in the order in which they open.
type windows struct {
	// frames are the selectors of the selected frame and those around it.
	frames []string
	window int
	open   []int
	// openers has the window that opened each one, and handles the window that each variable names.
	openers []int
	handles map[string]int
}

func newWindows() windows {
	return windows{open: []int{0}, openers: []int{0}, handles: map[string]int{}}
}

// noteNewWindow waits for the window that a command opens, unless a later one will switch to it.
func (d *sideDraft) noteNewWindow(command sideCommand) {
	if !command.OpensWindow {
		return
	}
	opened := len(d.openers)
	d.open, d.openers, d.handles[command.WindowHandleName] = append(slices.Clip(d.open), opened), append(d.openers, d.window), opened
	if !slices.ContainsFunc(d.rest, func(later sideCommand) bool {
		return later.isEnabled() && later.Command == "selectWindow" && strings.Contains(later.Target, "${"+command.WindowHandleName+"}")
	}) {
		d.append(flowfile.Step{Line: fmt.Sprint("assert: page.tabs >= ", len(d.open))})
	}
}

// move converts the commands that choose a frame or a window.
func (d *sideDraft) move(command sideCommand) error {
	written := strings.TrimSpace(command.Target)
	switch command.Command {
	case "storeWindowHandle":
		d.handles[written] = d.window
		return nil
	case "selectFrame":
		return d.selectFrame(command)
	case "close":
		return d.closeWindow()
	}
	d.frames = nil
	window, known := d.handles[strings.TrimSuffix(strings.TrimPrefix(written, "handle=${"), "}")]
	if !known || !slices.Contains(d.open, window) {
		return errors.New("no open window is known by that name: use tab with a url or a title")
	}
	from := d.window
	switch d.window = window; window {
	case from:
		return nil
	case d.open[0]:
		return d.addLine("tab: first")
	case d.open[len(d.open)-1]:
		return d.addLine("tab: latest")
	}
	return errors.New("this window is neither the first nor the latest: use tab with a url or a title")
}

func (d *sideDraft) closeWindow() error {
	if len(d.open) == 1 && len(d.rest) == 0 && len(d.side.running) == 1 {
		return nil // A flow closes its browser anyway.
	} else if len(d.open) == 1 {
		return errors.New("a flow cannot close its only tab")
	}
	closed := d.window
	d.frames, d.open = nil, slices.DeleteFunc(slices.Clone(d.open), func(window int) bool { return window == closed })
	// The flow goes on in the nearest opener that is still there, as tab: close does.
	for d.window > 0 && !slices.Contains(d.open, d.window) {
		d.window = d.openers[d.window]
	}
	if !slices.Contains(d.open, d.window) {
		d.window = d.open[0]
	}
	return d.addLine("tab: close")
}

func (d *sideDraft) selectFrame(command sideCommand) error {
	written := strings.TrimSpace(command.Target)
	path, byIndex := strings.CutPrefix(written, "index=")
	switch {
	case written == "relative=top":
		d.frames = nil
		return nil
	case written == "relative=parent":
		path = ".."
	case !byIndex:
		t, err := d.locate(command, false)
		if err != nil {
			return err
		}
		if t.TestID != "" {
			t = target.Target{Selector: `[data-testid="` + t.TestID + `"]`}
		}
		d.frames = append(slices.Clip(d.frames), t.Selector)
		return nil
	}
	for part := range strings.SplitSeq(path, `\`) {
		if index, err := strconv.Atoi(part); err == nil && index >= 0 {
			d.frames = append(slices.Clip(d.frames), frameAt(index))
		} else if part == ".." {
			d.frames = d.frames[:max(0, len(d.frames)-1)]
		} else {
			return errors.New("this is not the index of a frame")
		}
	}
	return nil
}
