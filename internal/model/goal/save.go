package goal

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/healing/lockfile"
	"github.com/rpa/rpa/internal/lang/target"
	"github.com/rpa/rpa/pkg/vision"
)

const restsOnData = "the model did not say that its choices would be right on any day, whatever the page's data"

// recordable are the verbs that a recording may hold.
var recordable = map[string]bool{
	"click": true, "hover": true, "check": true, "uncheck": true, "fill": true, "type": true, "select": true, "press": true,
	"scroll": true, "upload": true, "goto": true, "back": true, "forward": true, "dialog": true, "tab": true,
}

// recorder writes down what the model does as ordinary steps. Any doubt that they would do the same job
// on another day, or with other inputs, ends the recording: a goal that is not recorded only costs a call.
type recorder struct {
	run   *stepenv.Step
	words *wording
	steps []lockfile.GoalStep
	// whyNot is the first reason against the recording.
	whyNot string
	// unvouched is set by an action of the pointer that the model did not call fixed. A verdict can make up for it.
	unvouched bool
	// row is the model's words for the row of the element that is being acted on.
	row string
}

func newRecorder(s *stepenv.Step, words *wording) *recorder {
	r := &recorder{run: s, words: words}
	switch {
	case !s.Args.Bool("replay"):
		r.veto("replay is false")
	case !s.Run.Lock.Holds(s.Spec):
		r.veto("this run keeps no lock file")
	}
	return r
}

func (r *recorder) active() bool { return r.whyNot == "" }

func (r *recorder) veto(reason string) { r.whyNot = cmp.Or(r.whyNot, reason) }

func (r *recorder) add(step string) { r.steps = append(r.steps, lockfile.GoalStep(step)) }

// mark is where an attempt's steps will begin.
func (r *recorder) mark() int { return len(r.steps) }

// undo forgets an attempt that failed.
func (r *recorder) undo(mark int, sentInput bool) {
	if r.steps = r.steps[:mark]; sentInput {
		r.veto("an action failed after it had reached the page")
	}
}

func (r *recorder) hearPlan(plan vision.Plan) {
	if !plan.Replayable {
		r.veto(restsOnData)
	}
}

func (r *recorder) hearVerdict(verdict vision.Verdict) {
	if r.unvouched = false; !verdict.Replayable {
		r.veto(restsOnData)
	}
}

func (r *recorder) hearAction(action vision.Action) {
	if action.Confirmed {
		r.veto("it needed a safety confirmation")
	}
	r.unvouched = r.unvouched || !action.Replayable && action.Kind != vision.Wait && action.Kind != vision.Dialog
}

func (r *recorder) hearAftermath(mark int, after aftermath) {
	if after.dismissed && mark < len(r.steps) {
		r.steps = slices.Insert(r.steps, mark, "dialog: dismiss")
	}
	if after.newTab {
		r.add("tab: latest")
	}
}

func scrollStep(direction string, pixels int) string {
	if pixels == 0 {
		return "scroll: {direction: " + direction + "}"
	}
	return "scroll: {direction: " + direction + ", pixels: " + strconv.Itoa(pixels) + "}"
}

func (r *recorder) addDialog(accept bool, text string) {
	switch {
	case !accept:
		r.add("dialog: dismiss")
	case text == "":
		r.add("dialog: accept")
	default:
		r.add("dialog: {accept: " + target.Scalar(r.typedTemplate(text)) + "}")
	}
}

func (r *recorder) addGoto(address string) {
	// On the base origin it is relative, so that it follows base_url to another host.
	if parsed, err := url.Parse(address); err == nil && origin.Of(address) == origin.Of(r.run.Run.BaseURL) {
		parsed.Scheme, parsed.Host, parsed.User = "", "", nil
		address = "/" + strings.TrimLeft(parsed.String(), "/")
	}
	r.add("goto: " + target.Scalar(r.fixed(address)))
}

// finish gives the recording, or why there is none.
func (r *recorder) finish(proof *proof) (*lockfile.Goal, string) {
	recording := &lockfile.Goal{Steps: r.steps}
	switch {
	case r.unvouched:
		r.veto(restsOnData)
	case len(r.steps) == 0:
		r.veto("it took no action")
	case proof.untilDecides:
		recording.Until = proof.until
	case proof.confirming == "":
		r.veto("it has no postcondition; an until would be one")
	default:
		recording.ConfirmingText = r.confirmingTemplate(proof.confirming)
	}
	for _, value := range r.words.values {
		if !slices.ContainsFunc(r.steps, func(step lockfile.GoalStep) bool { return mentions(step, value.Expr) }) {
			r.veto("no step uses " + placeholder(value.Expr) + ", so they would do the same for another value")
		}
	}
	if !r.active() {
		return nil, r.whyNot
	}
	return recording, ""
}

// mentions allows for the quoting that an expression may have had in YAML.
func mentions(step lockfile.GoalStep, expr string) bool {
	written := placeholder(expr)
	return strings.Contains(string(step), written) || strings.Contains(string(step), strings.Trim(strconv.Quote(written), `"`))
}
