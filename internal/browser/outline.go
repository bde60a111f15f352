package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

const (
	// outlineLimit keeps a prompt to about ten thousand tokens.
	outlineLimit   = 40_000
	longestLine    = 2000
	outlineOptions = 60
)

// Outline is the current tab as text, for a model.
type Outline struct{ session *Session }

type outlineLine struct {
	Depth             int
	Role, Name, Value string
	States, Options   []string
	InView            bool
}

// Text is the page's roles, names and text, in all visible frames, without secrets, passwords and masked
// targets. Playwright's own snapshot shows all three. Of a very long page it gives the part around the viewport.
func (o *Outline) Text(ctx context.Context) (string, error) {
	var lines []outlineLine
	err := o.inShownFrames(ctx, func(frame Frame) error {
		var own []outlineLine
		if err := frame.Call(ctx, page.Core("outline"), &own); err != nil || len(own) == 0 {
			return err
		}
		if frame.frame.ParentFrame() != nil {
			lines = append(lines, outlineLine{Role: "iframe", Name: frame.Origin()})
			for i := range own {
				own[i].Depth, own[i].InView = own[i].Depth+1, false
			}
		}
		lines = append(lines, own...)
		return nil
	})
	return o.write(lines), err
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

func (o *Outline) write(lines []outlineLine) string {
	if len(lines) == 0 {
		return ""
	}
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
	var before, after []string
	for size, to := 0, from; size < outlineLimit && (from > 0 || to < len(lines)); {
		if to < len(lines) {
			after = append(after, o.writeLine(lines[to]))
			size, to = size+len(after[len(after)-1]), to+1
		}
		if from > 0 {
			before = append(before, o.writeLine(lines[from-1]))
			size, from = size+len(before[len(before)-1]), from-1
		}
	}
	if from+len(before)+len(after) < len(lines) {
		after = append(after, "(more follows: scroll down to see it)")
	}
	if from > 0 {
		before = append(before, "(more comes before this: scroll up to see it)")
	}
	slices.Reverse(before)
	return strings.Join(append(before, after...), "\n")
}

func (o *Outline) writeLine(line outlineLine) string {
	quote := func(text string) string {
		runes := []rune(o.session.settings.Redactor.Text(text))
		if len(runes) > longestLine {
			runes = append(runes[:longestLine], '…')
		}
		return fmt.Sprintf("%q", string(runes))
	}
	text := strings.Repeat(" ", line.Depth) + line.Role
	if line.Name != "" {
		text += " " + quote(line.Name)
	}
	if len(line.States) > 0 {
		text += " [" + strings.Join(line.States, ", ") + "]"
	}
	if line.Value != "" {
		text += " = " + quote(line.Value)
	}
	if more := len(line.Options) - outlineOptions; more > 0 {
		line.Options = append(line.Options[:outlineOptions], fmt.Sprintf("and %d more", more))
	}
	if len(line.Options) > 0 {
		text += " options: " + quote(strings.Join(line.Options, " | "))
	}
	return text
}

// Legible is the words that a person could read on the page, redacted and masked as a model would see them.
type Legible struct {
	Prose string
	// Fields is what fields hold, which anyone may have typed.
	Fields string
}

// Legible reads all visible frames.
func (o *Outline) Legible(ctx context.Context) (all Legible, err error) {
	err = o.inShownFrames(ctx, func(frame Frame) error {
		var own Legible
		err := frame.Call(ctx, page.Core("legibleText"), &own)
		all.Prose += o.session.settings.Redactor.Text(own.Prose) + "\n"
		all.Fields += o.session.settings.Redactor.Text(own.Fields) + "\n"
		return err
	})
	return all, err
}

// Name is how a model names a control of the outline. Row is words from the row, card or section that it stands in.
type Name struct{ Role, Label, Row string }

// Named gives the elements of that whole name in all visible frames.
func (o *Outline) Named(ctx context.Context, name Name) ([]*Element, error) {
	listed := func(frame Frame) (elements []*Element, err error) {
		err = frame.Call(ctx, page.Core("controlsNamed"), &elements, map[string]string{"role": name.Role, "name": name.Label})
		return elements, err
	}
	by := func(t target.Target) func(Frame) ([]*Element, error) {
		return func(frame Frame) ([]*Element, error) {
			if name.Label == "" {
				return nil, nil
			}
			matches, err := frame.Find(ctx, t, Query{Every: true})
			return matches.Elements, err
		}
	}
	// The model may have read the words off the screenshot instead.
	searches := []func(Frame) ([]*Element, error){
		listed, by(target.Target{Label: name.Label, Exact: true}), by(target.Target{Placeholder: name.Label, Exact: true}),
		by(target.Target{Text: name.Label, Exact: true}),
	}
	for _, search := range searches {
		var named, inRow []*Element
		err := o.inShownFrames(ctx, func(frame Frame) error {
			elements, err := search(frame)
			if err != nil {
				return err
			}
			named = append(named, elements...)
			elements, err = frame.inRow(ctx, elements, name.Row)
			inRow = append(inRow, elements...)
			return err
		})
		if err != nil || len(named) > 0 {
			return inRow, err
		}
	}
	return nil, nil
}

func (f Frame) inRow(ctx context.Context, elements []*Element, row string) (kept []*Element, err error) {
	ids := make([]int64, len(elements))
	for i, element := range elements {
		element.Frame, ids[i] = f, element.ID
	}
	if row == "" || len(elements) == 0 {
		return elements, nil
	}
	var fits []bool
	err = f.Call(ctx, page.Core("standInRow"), &fits, map[string]any{"ids": ids, "row": row})
	for i, fit := range fits {
		if fit {
			kept = append(kept, elements[i])
		}
	}
	return kept, err
}
