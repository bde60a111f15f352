package goal

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/vision"
)

const restsOnData = "the model did not say that its choices would be right on any day, whatever the page's data"

// replayable are the verbs that saved steps may have.
var replayable = map[string]bool{
	"click": true, "hover": true, "check": true, "uncheck": true, "fill": true, "type": true, "select": true, "press": true,
	"scroll": true, "upload": true, "goto": true, "back": true, "forward": true, "dialog": true, "tab": true,
}

// saver writes down what the model does as ordinary steps. Any doubt that they would do the same job
// on another day, or with other inputs, stops it: a goal that is not saved only costs a call.
type saver struct {
	goalStep *stepenv.Step
	words    *goalText
	steps    []lockfile.GoalStep
	// whyNot is the first reason against saving.
	whyNot string
	// mayRestOnData is set by an action of the pointer that the model did not call fixed. A verdict can make up for it.
	mayRestOnData bool
	// row is the model's words for the row of the element that is being acted on.
	row string
}

func newSaver(s *stepenv.Step, words *goalText) *saver {
	sv := &saver{goalStep: s, words: words}
	switch {
	case !s.Args.Bool("replay"):
		sv.refuse("replay is false")
	case !s.Run.Lock.Holds(s.Spec):
		sv.refuse("this run keeps no lock file")
	}
	return sv
}

func (sv *saver) active() bool { return sv.whyNot == "" }

func (sv *saver) refuse(reason string) { sv.whyNot = cmp.Or(sv.whyNot, reason) }

func (sv *saver) add(step string) { sv.steps = append(sv.steps, lockfile.GoalStep(step)) }

// checkpoint is the saver's state before an attempt.
type checkpoint struct {
	steps         int
	whyNot        string
	mayRestOnData bool
}

func (sv *saver) mark() checkpoint { return checkpoint{len(sv.steps), sv.whyNot, sv.mayRestOnData} }

// undo forgets an attempt that failed, with its reasons against saving.
func (sv *saver) undo(to checkpoint, sentInput bool) {
	if sv.steps, sv.whyNot, sv.mayRestOnData = sv.steps[:to.steps], to.whyNot, to.mayRestOnData; sentInput {
		sv.refuse("an action failed after it had reached the page")
	}
}

func (sv *saver) notePlan(plan vision.Plan) {
	if !plan.Replayable {
		sv.refuse(restsOnData)
	}
}

func (sv *saver) noteVerdict(verdict vision.Verdict) {
	if sv.mayRestOnData = false; !verdict.Replayable {
		sv.refuse(restsOnData)
	}
}

func (sv *saver) noteAction(action vision.Action) {
	if action.Confirmed {
		sv.refuse("it needed a safety confirmation")
	}
	sv.mayRestOnData = sv.mayRestOnData || !action.Replayable && action.Kind != vision.Wait && action.Kind != vision.Dialog
}

func (sv *saver) noteSideEffects(before checkpoint, after sideEffects) {
	if after.dismissed && before.steps < len(sv.steps) {
		sv.steps = slices.Insert(sv.steps, before.steps, "dialog: dismiss")
	}
	if after.newTab {
		sv.add("tab: latest")
	}
}

func scrollStep(direction string, pixels int, within string) string {
	step := "scroll: {direction: " + direction
	if pixels > 0 {
		step += ", pixels: " + strconv.Itoa(pixels)
	}
	if within != "" {
		step += ", within: " + within
	}
	return step + "}"
}

func (sv *saver) addScrollWithin(ctx context.Context, element *browser.Element, direction string, pixels int) {
	sv.add(scrollStep(direction, pixels, "{"+strings.Join(sv.stepOn(ctx, element, "scroll").pairs, ", ")+"}"))
}

func (sv *saver) addDialog(accept bool, text string) {
	switch {
	case !accept:
		sv.add("dialog: dismiss")
	case text == "":
		sv.add("dialog: accept")
	default:
		sv.add("dialog: {accept: " + target.Scalar(sv.typedTemplate(text)) + "}")
	}
}

func (sv *saver) addGoto(address string) {
	// On the base origin it is relative, so that it follows base_url to another host.
	if parsed, err := url.Parse(address); err == nil && origin.Of(address) == origin.Of(sv.goalStep.Run.BaseURL) {
		parsed.Scheme, parsed.Host, parsed.User = "", "", nil
		address = "/" + strings.TrimLeft(parsed.String(), "/")
	}
	sv.add("goto: " + target.Scalar(sv.fixed(address)))
}

// finish gives the saved goal, or why there is none.
func (sv *saver) finish(evidence *evidence) (*lockfile.Goal, string) {
	saved := &lockfile.Goal{Steps: sv.steps}
	switch {
	case sv.mayRestOnData:
		sv.refuse(restsOnData)
	case len(sv.steps) == 0:
		sv.refuse("it took no action")
	case evidence.untilDecides:
		saved.Until = evidence.until
	case evidence.confirming == "":
		sv.refuse("it has no postcondition; an until would be one")
	default:
		saved.ConfirmingText = sv.confirmingTemplate(evidence.confirming)
	}
	for _, value := range sv.words.values {
		if !slices.ContainsFunc(sv.steps, func(step lockfile.GoalStep) bool { return mentions(step, value.Expr) }) {
			sv.refuse("no step uses " + placeholder(value.Expr) + ", so they would do the same for another value")
		}
	}
	if !sv.active() {
		return nil, sv.whyNot
	}
	return saved, ""
}

// mentions allows for the quoting that an expression may have had in YAML.
func mentions(step lockfile.GoalStep, expr string) bool {
	written := placeholder(expr)
	return strings.Contains(string(step), written) || strings.Contains(string(step), strings.Trim(strconv.Quote(written), `"`))
}
