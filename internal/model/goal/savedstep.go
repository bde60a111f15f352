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

// pendingStep is saved once its action has succeeded. It is begun before the action, while its element is still there.
type pendingStep struct {
	saver *saver
	verb  string
	pairs []string
	facts elementFacts
}

type elementFacts struct {
	Password, Radio bool
	// Replaced is a field that typing would leave with the typed text alone: it is empty, or all of it is selected.
	Replaced bool
	// Names are the element's name in each way that a locator may have read it, and Attributes its placeholder, alt and title.
	Names      []string
	Attributes map[string]string
	Options    []string
	// Text is what it shows, and Selectors are CSS that a person might write for it.
	Text      string
	Selectors []string
	// Checked is nil for what cannot be checked.
	Checked *bool
	// RowKind is a selector for the table row, list item or card that holds the element, and RowText that one's text.
	RowKind, RowText string
}

//go:embed page/*.js
var pageFiles embed.FS

var readFacts = page.Register("goal", pageFiles).Function("elementFacts")

func (sv *saver) step(verb string) *pendingStep { return &pendingStep{saver: sv, verb: verb} }

func (sv *saver) stepOn(ctx context.Context, element *browser.Element, verb string) *pendingStep {
	step := sv.step(verb)
	if !sv.active() {
		return step
	}
	var locator target.Target
	named := element.Call(ctx, readFacts, &step.facts) == nil
	if named {
		locator, named = sv.locatorFor(ctx, element, verb, step.facts)
	}
	if !named {
		sv.refuse("no locator names " + element.String() + " but by its position")
		return step
	}
	step.pairs = sv.targetTemplate(locator, slices.Contains([]string{"fill", "type", "select", "upload"}, verb)).Pairs()
	return step
}

// typingStep is a fill where the field ends up with this text alone.
func (sv *saver) typingStep(ctx context.Context, field focused, clears bool) *pendingStep {
	if !field.takesText {
		sv.refuse("it typed outside a text field")
	}
	step := sv.stepOn(ctx, field.element, "fill")
	if !clears && !step.facts.Replaced {
		sv.refuse("it typed into the middle of what a field held")
	}
	return step
}

func (d *pendingStep) typing(pieces []piece) {
	text := ""
	for _, piece := range pieces {
		if piece.expr != "" {
			text += placeholder(piece.expr)
			continue
		}
		template := d.saver.typedTemplate(piece.words)
		if d.facts.Password && strings.TrimSpace(placeholders.ReplaceAllString(template, "")) != "" {
			d.saver.refuse("it typed into a password field what is not a secret")
		}
		text += template
	}
	d.pairs = append(d.pairs, "value: "+target.Scalar(text))
}

func (d *pendingStep) choosing(key string, values []string) {
	written := make([]string, len(values))
	for i, value := range values {
		if expr, isSecret := d.saver.words.secrets.exprOf(value); isSecret {
			written[i] = target.Scalar(placeholder(expr))
		} else {
			written[i] = target.Scalar(d.saver.template(value))
		}
	}
	list := strings.Join(written, ", ")
	if len(written) > 1 {
		list = "[" + list + "]"
	}
	d.pairs = append(d.pairs, key+": "+list)
}

func (d *pendingStep) pressing(key string) {
	if len(key) == 1 {
		d.saver.refuse("it typed key by key")
	}
	d.pairs = append(d.pairs, "key: "+target.Scalar(key))
}

func (d *pendingStep) clicking(button string, count int) {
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

func (d *pendingStep) done() { d.saver.add(d.verb + ": {" + strings.Join(d.pairs, ", ") + "}") }
