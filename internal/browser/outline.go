package browser

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/browser/page"
)

const (
	// outlineLimit keeps a prompt to about ten thousand tokens.
	outlineLimit   = 40_000
	longestLine    = 2000
	longestHint    = 80
	outlineOptions = 60
)

// Outline is the current tab as text, for a model.
type Outline struct{ session *Session }

type outlineLine struct {
	Depth                   int
	Role, Name, Value, Hint string
	States, Options         []string
	InView                  bool
	// ID and Mark are set for a line that gets a ref.
	ID   int64
	Mark int32

	frame Frame
	ref   string
}

// Snapshot is the outline at one moment.
type Snapshot struct {
	// Text has a line for each control, group and run of text. What can be acted on has a ref, as in [ref=e5].
	Text string
	// Words are the page's own words in Text, without roles, states and refs.
	Words string

	lines []outlineLine
}

// Read gives the page's roles, names and text, in all visible frames, without secrets, passwords and masked
// targets. Playwright's own snapshot shows all three. Of a very long page it gives the part around the viewport.
func (o *Outline) Read(ctx context.Context) (*Snapshot, error) {
	var lines []outlineLine
	refs := 0
	err := o.inShownFrames(ctx, func(frame Frame) error {
		var own []outlineLine
		if err := frame.Call(ctx, page.Core("outline"), &own); err != nil || len(own) == 0 {
			return err
		}
		embedded := frame.frame.ParentFrame() != nil
		if embedded {
			lines = append(lines, outlineLine{Role: "iframe", Name: frame.Origin()})
		}
		for _, line := range own {
			if line.frame = frame; embedded {
				line.Depth, line.InView = line.Depth+1, false
			}
			if line.ID != 0 {
				refs++
				line.ref = "e" + strconv.Itoa(refs)
			}
			lines = append(lines, line)
		}
		return nil
	})
	return o.snapshotOf(lines), err
}

// inShownFrames visits the frames that a person can see, each with its masked targets marked.
func (o *Outline) inShownFrames(ctx context.Context, visit func(Frame) error) error {
	hidden := map[Frame]bool{}
	return o.session.inEachFrame(func(frame Frame) error {
		hidden[frame] = true
		owner, err := frame.Owner(ctx)
		if err != nil {
			return err
		}
		shown := owner == nil
		if owner != nil && !hidden[owner.Frame] {
			err = owner.Call(ctx, page.Core("showsFrame"), &shown)
		}
		if err != nil || !shown {
			return err
		}
		// As in screenshots, a mask holds in every frame. Here it holds for every match too.
		for i, mask := range o.session.settings.Masks {
			if err := frame.Call(ctx, page.Core("markMasked"), nil, mask.Playwright(), i == 0); err != nil {
				return err
			}
		}
		hidden[frame] = false
		return visit(frame)
	})
}

// snapshotOf writes lines outwards from the middle of the viewport, until the limit.
func (o *Outline) snapshotOf(lines []outlineLine) *Snapshot {
	var inView []int
	for i, line := range lines {
		if line.InView {
			inView = append(inView, i)
		}
	}
	from := 0
	if len(inView) > 0 {
		from = inView[len(inView)/2]
	}
	written, to, size := make([]string, len(lines)), from, 0
	write := func(i int) {
		o.redact(&lines[i])
		written[i] = lines[i].String()
		size += len(written[i])
	}
	for size < outlineLimit && (from > 0 || to < len(lines)) {
		if to < len(lines) {
			write(to)
			to++
		}
		if from > 0 {
			from--
			write(from)
		}
	}
	text := slices.Clip(written[from:to])
	if to < len(lines) {
		text = append(text, fmt.Sprintf("(cut: more follows, %d lines; scroll down to see it)", len(lines)-to))
	}
	if from > 0 {
		text = slices.Insert(text, 0, fmt.Sprintf("(cut: more comes before this, %d lines; scroll up to see it)", from))
	}
	var words []string
	for _, line := range lines[from:to] {
		words = append(append(words, line.Name, line.Value), line.Options...)
	}
	return &Snapshot{Text: strings.Join(text, "\n"), Words: strings.Join(words, "\n"), lines: lines[from:to]}
}

// redact comes before any cut: half a secret would no longer be recognised.
func (o *Outline) redact(line *outlineLine) {
	redact := o.session.settings.Redactor.Text
	line.Name, line.Value, line.Hint = redact(line.Name), redact(line.Value), redact(line.Hint)
	for i, option := range line.Options {
		line.Options[i] = redact(option)
	}
}

func (line outlineLine) String() string {
	quote := func(text string, longest int) string {
		if runes := []rune(text); len(runes) > longest {
			return strconv.Quote(string(runes[:longest])+"…") + " (cut)"
		}
		return strconv.Quote(text)
	}
	text := strings.Repeat(" ", line.Depth) + line.Role
	if line.Name != "" {
		text += " " + quote(line.Name, longestLine)
	}
	if len(line.States) > 0 {
		text += " [" + strings.Join(line.States, ", ") + "]"
	}
	if line.ref != "" {
		text += " [ref=" + line.ref + "]"
	}
	if line.Value != "" {
		text += " = " + quote(line.Value, longestLine)
	}
	if len(line.Options) > 0 {
		text += " options: " + quote(strings.Join(line.Options[:min(len(line.Options), outlineOptions)], " | "), longestLine)
	}
	if more := len(line.Options) - outlineOptions; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	if line.Hint != "" {
		text += " markup: " + quote(line.Hint, longestHint)
	}
	return text
}

// Legible is the words that a person could read on the page, redacted and masked as a model would see them.
type Legible struct {
	Prose string
	// Labels are the aria-labels and alt texts of what can be seen.
	Labels string
	// Fields is what fields hold, which anyone may have typed.
	Fields string
}

// Legible reads all visible frames.
func (o *Outline) Legible(ctx context.Context) (all Legible, err error) {
	redact := o.session.settings.Redactor.Text
	err = o.inShownFrames(ctx, func(frame Frame) error {
		var own Legible
		err := frame.Call(ctx, page.Core("legibleText"), &own)
		all.Prose += redact(own.Prose) + "\n"
		all.Labels += redact(own.Labels) + "\n"
		all.Fields += redact(own.Fields) + "\n"
		return err
	})
	return all, err
}
