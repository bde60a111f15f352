package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rpa/rpa/internal/browser/page"
)

// ErrScriptCutOff means that a script was started and gave no result.
var ErrScriptCutOff = errors.New("the page went away before the script ended, so there is no result")

// Script runs a flow's own JavaScript, an expression or a function, and gives its result as JSON would.
func (s *Session) Script(ctx context.Context, source string, args any) (any, error) {
	if err := s.host.Limits.CheckScript("this step"); err != nil {
		return nil, err
	}
	tab, err := s.Tabs.active()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return nil, fmt.Errorf("a value cannot be handed to the page: %w", err)
	}
	if err := s.Fields.beforeSending(ctx); err != nil {
		return nil, err
	}
	var answer any
	mark := s.Navigation.count(tab)
	err = s.Effects.Send(ctx, func() (err error) {
		answer, err = call(ctx, s, func() (any, error) {
			return tab.page.Evaluate(page.FlowScript(source, string(encoded)))
		})
		return err
	})
	if err != nil && !errors.Is(err, ErrPageChanged) {
		return nil, err
	}
	text, _ := answer.(string)
	if thrown, threw := strings.CutPrefix(text, "!"); threw {
		return nil, scriptError(thrown)
	}
	if followErr := s.Navigation.followInput(ctx, tab, mark); followErr != nil {
		return nil, followErr
	}
	var value any
	if err != nil || json.Unmarshal([]byte(strings.TrimPrefix(text, "=")), &value) != nil {
		return nil, ErrScriptCutOff
	}
	return value, nil
}

func scriptError(thrown string) error {
	line, _, _ := strings.Cut(thrown, "\n")
	return errors.New(strings.TrimPrefix(line, "Error: "))
}
