package vision

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
)

const notFoundFunction = "not_found"

// Sought says which element a step needs. All but Verb may be empty.
type Sought struct {
	Verb string
	// Describe is the author's words for the element.
	Describe string
	// Locator is the one that no longer matches, as written in the flow.
	Locator string
	// Fingerprint is the element as it was last seen, in words.
	Fingerprint string
}

// Pointing is a conversation in which the model says where one element is.
type Pointing struct {
	chat   toolChat
	sought Sought
	// chosen is which of the pending calls was handed out.
	chosen int
	// objection says why the last reply had no call that pointing allows.
	objection string
	// scrolls are those so far, for a model that answers in JSON and so has no conversation.
	scrolls []string
}

// Point starts a search for an element. Nothing is sent before Next.
func (m *Model) Point(sought Sought) *Pointing {
	tool := computerTool(notForPointing(m.name), notFoundFunction)
	return &Pointing{sought: sought, chat: toolChat{model: m, purpose: "point", tool: tool}}
}

var legacyModel = regexp.MustCompile(`gemini-(2\.|3-|3\.1-)`)

// notForPointing keeps to the model's own vocabulary: the service may not accept the other's names.
func notForPointing(model string) []string {
	common := []string{"navigate", "go_back", "go_forward", "drag_and_drop"}
	if legacyModel.MatchString(model) {
		return append(common, "search", "key_combination")
	}
	return append(common, "type", "press_key", "key_down", "key_up", "hotkey", "mouse_down", "mouse_up")
}

// Next shows the page and makes one request, unless replies are empty. The caller bounds how often it asks.
// Problem says why the previous answer was not used, and is empty at first and after a scroll or a wait.
//
// The answer is one of four kinds: Click, whose At or Ref is where the element is, whatever the
// model meant to do there; Scroll; Wait; or NotFound, which ends the conversation.
func (p *Pointing) Next(ctx context.Context, view View, problem string) (Action, error) {
	if p.chat.model.PointsByRef() {
		return p.nextByJSON(ctx, view, problem)
	}
	if len(p.chat.pending) == 0 {
		text := p.prompt(problem)
		text.line("Page address", view.URL)
		p.chat.say(strings.TrimSpace(text.String()), view)
	} else {
		p.chat.answer(p.outcomes(view, cmp.Or(problem, p.objection)))
	}
	actions, said, err := p.chat.next(ctx, view)
	if errors.Is(err, errNoComputerUse) {
		return p.nextByJSON(ctx, view, problem)
	}
	if err != nil {
		return Action{}, err
	}
	if len(actions) == 0 {
		return Action{Kind: NotFound, Text: said}, nil
	}
	return p.choose(actions), nil
}

func (p *Pointing) nextByJSON(ctx context.Context, view View, problem string) (Action, error) {
	text := p.prompt(problem)
	text.line("You have scrolled", strings.Join(p.scrolls, ", "))
	action, err := p.chat.model.pointByJSON(ctx, text, view)
	if action.DY > 0 {
		p.scrolls = append(p.scrolls, "down")
	} else if action.DY < 0 {
		p.scrolls = append(p.scrolls, "up")
	}
	return action, err
}

func (p *Pointing) prompt(problem string) *prompt {
	text := &prompt{}
	text.line("The step wants to", p.sought.Verb)
	text.line("The author describes the element as", p.sought.Describe)
	text.line("Its locator, which no longer matches", p.sought.Locator)
	text.line("When it was last seen, it was", p.sought.Fingerprint)
	text.line("Note", problem)
	return text
}

func (p *Pointing) outcomes(view View, problem string) []Outcome {
	outcomes := make([]Outcome, len(p.chat.pending))
	for i := range outcomes {
		outcomes[i] = Outcome{View: view, Problem: "not carried out: make one call at a time"}
	}
	outcomes[p.chosen].Problem = problem
	return outcomes
}

// choose takes the first call that says something. A point after a scroll was chosen without seeing its result, so it never counts.
func (p *Pointing) choose(actions []Action) Action {
	p.chosen, p.objection = 0, ""
	for i, action := range actions {
		switch {
		case action.Kind == Scroll || action.Kind == NotFound:
			p.chosen = i
			return action
		case action.At != nil:
			p.chosen = i
			return Action{Kind: Click, At: action.At, Button: "left", Count: 1, Intent: action.Intent, Confirmed: action.Confirmed}
		}
	}
	switch first := actions[0]; first.Kind {
	case Wait:
		return first
	case Invalid:
		p.objection = first.Text
	default:
		p.objection = "not carried out: only click on the element, scroll, or call " + notFoundFunction
	}
	return Action{Kind: Wait}
}
