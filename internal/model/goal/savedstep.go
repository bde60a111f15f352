package goal

import (
	"context"
	"embed"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/browser/page"
	"github.com/rpa/rpa/internal/lang/target"
)

// draft is a step that is recorded once its action has gone through. It is begun before, while its element is still there.
type draft struct {
	recorder *recorder
	verb     string
	pairs    []string
	facts    elementFacts
}

type elementFacts struct {
	Password, Empty, Radio bool
	// Checked is nil for what cannot be checked.
	Checked *bool
	// RowKind is a selector for the table row, list item or card that holds the element, and RowText that one's text.
	RowKind, RowText string
}

//go:embed page/*.js
var pageFiles embed.FS

var readFacts = page.Register("goal", pageFiles).Function("elementFacts")

func (r *recorder) step(verb string) *draft { return &draft{recorder: r, verb: verb} }

func (r *recorder) stepOn(ctx context.Context, element *browser.Element, verb string) *draft {
	step := r.step(verb)
	if !r.active() {
		return step
	}
	locator, named := r.locatorFor(ctx, element, verb)
	if named = named && element.Call(ctx, readFacts, &step.facts) == nil; named {
		locator, named = r.anchored(ctx, element, locator, step.facts)
	}
	if !named {
		r.veto("no locator names " + element.String() + " but by its position")
		return step
	}
	step.pairs = r.targetTemplate(locator, slices.Contains([]string{"fill", "type", "select", "upload"}, verb)).Pairs()
	return step
}

// typingStep is a fill where the field ends up with this text alone.
func (r *recorder) typingStep(ctx context.Context, field focused, clears bool) *draft {
	if !field.takesText {
		r.veto("it typed outside a text field")
	}
	step := r.stepOn(ctx, field.Element, "fill")
	if !clears && !step.facts.Empty {
		r.veto("it typed into the middle of what a field held")
	}
	return step
}

func (d *draft) typing(pieces []piece) {
	text := ""
	for _, piece := range pieces {
		if piece.expr != "" {
			text += placeholder(piece.expr)
			continue
		}
		template := d.recorder.typedTemplate(piece.words)
		if d.facts.Password && strings.TrimSpace(placeholders.ReplaceAllString(template, "")) != "" {
			d.recorder.veto("it typed into a password field what is not a secret")
		}
		text += template
	}
	d.pairs = append(d.pairs, "value: "+target.Scalar(text))
}

func (d *draft) choosing(key string, values []string) {
	written := make([]string, len(values))
	for i, value := range values {
		written[i] = target.Scalar(d.recorder.template(value))
	}
	list := strings.Join(written, ", ")
	if len(written) > 1 {
		list = "[" + list + "]"
	}
	d.pairs = append(d.pairs, key+": "+list)
}

func (d *draft) pressing(key string) {
	if len(key) == 1 {
		d.recorder.veto("it typed key by key")
	}
	d.pairs = append(d.pairs, "key: "+target.Scalar(key))
}

func (d *draft) clicking(button string, count int) {
	// A click toggles, and so would do the opposite on a day when the box starts the other way.
	if checked := d.facts.Checked; checked != nil && button == "left" && count == 1 {
		if d.verb = "check"; *checked && !d.facts.Radio {
			d.verb = "uncheck"
		}
	}
	if button != "left" {
		d.pairs = append(d.pairs, "button: "+button)
	}
	if count > 1 {
		d.pairs = append(d.pairs, "count: "+strconv.Itoa(count))
	}
}

func (d *draft) done() { d.recorder.add(d.verb + ": {" + strings.Join(d.pairs, ", ") + "}") }
