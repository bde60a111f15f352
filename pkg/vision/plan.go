package vision

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/model/provider"
)

const farthestScroll = 1e6

// Plan is what the model would do next, to elements of the outline.
type Plan struct {
	Rationale string
	Steps     []PlanStep
	// Unfinished says that the goal will need another plan after this one.
	Unfinished bool
	// NeedsPointer says that what comes after Steps is out of reach of labels.
	NeedsPointer bool
	// Replayable says that no choice rested on the date, an order or the page's data.
	Replayable bool
	// Impossible says that the goal cannot be reached. Such a plan has no steps.
	Impossible bool
}

// PlanStep is one action of a plan.
type PlanStep struct {
	// Verb is click, double_click, fill, type, select, check, uncheck, hover, press, scroll, upload,
	// navigate, back, wait, accept_dialog or dismiss_dialog.
	Verb string
	// Role and Label name the element, and Row is words from the row or card that it stands in.
	Role, Label, Row string
	// Value is the text, option, key (by Playwright's name), direction, file or address.
	Value     string
	Rationale string
	// Problem says why the step cannot be carried out, where it makes no sense.
	Problem string
	// Ref names the element by its ref in the outline.
	Ref string
	// Pixels is how far to scroll, or 0 for most of a screen.
	Pixels int
}

// Plan asks for the next actions towards a goal.
func (m *Model) Plan(ctx context.Context, task Task, view View) (Plan, error) {
	var plan Plan
	err := m.structured(ctx, question{purpose: "plan", schema: schemaFile("plan"), prompt: task.prompt(), view: view}, func(answer []byte) string {
		var wire struct {
			Rationale       string
			Actions         []map[string]any
			MoreStepsNeeded bool
			NeedsPointer    bool
			Impossible      bool
			DependsOnData   *bool
		}
		if err := json.Unmarshal(answer, &wire); err != nil || wire.Actions == nil && !wire.NeedsPointer && !wire.Impossible {
			return provider.Malformed("it is not a plan")
		}
		if wire.Impossible {
			plan = Plan{Rationale: wire.Rationale, Impossible: true}
			return ""
		}
		plan = Plan{
			Rationale: wire.Rationale, Unfinished: wire.MoreStepsNeeded, NeedsPointer: wire.NeedsPointer,
			Replayable: wire.DependsOnData != nil && !*wire.DependsOnData,
		}
		for _, fields := range wire.Actions {
			plan.Steps = append(plan.Steps, readPlanStep(fields))
		}
		return ""
	})
	return plan, err
}

func readPlanStep(fields map[string]any) PlanStep {
	args := &arguments{values: fields}
	field := args.optionalText
	step := PlanStep{
		Verb:      strings.ToLower(cmp.Or(field("action"), field("type"))),
		Role:      strings.ToLower(strings.TrimSpace(field("role"))),
		Label:     strings.TrimSpace(cmp.Or(field("label"), field("name"))),
		Row:       strings.TrimSpace(field("row")),
		Value:     cmp.Or(field("value"), field("key"), field("option"), field("direction"), field("url")),
		Rationale: field("rationale"),
		Ref:       args.ref(),
	}
	switch step.Verb {
	case "click", "double_click", "fill", "type", "select", "check", "uncheck", "hover", "upload":
		if step.Ref+step.Role+step.Label == "" {
			step.Problem = "it names no element"
		}
	case "press":
		keys, err := chord([]string{step.Value})
		if err != nil {
			step.Problem = err.Error()
			break
		}
		step.Value = strings.Join(keys, "+")
	case "scroll":
		step.Value, step.Pixels = strings.ToLower(step.Value), int(min(max(args.numberOr("pixels", 0), 0), farthestScroll))
		// With an element and nothing else, it means to bring that element into view.
		if step.Ref+step.Label == "" || step.Pixels > 0 {
			step.Value = cmp.Or(step.Value, "down")
		}
		if step.Value != "" && !slices.Contains(directions, step.Value) {
			step.Problem = "its value must be up, down, left or right"
		}
	case "navigate":
		step.Value = withScheme(step.Value)
	case "back", "wait", "accept_dialog", "dismiss_dialog":
	default:
		step.Problem = fmt.Sprintf("there is no action named %q", step.Verb)
	}
	return step
}
