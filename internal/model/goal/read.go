package goal

import (
	"context"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/vision"
)

// Verify has the model judge a claim about the page.
func Verify(ctx context.Context, s *stepenv.Step, claim string) error {
	if err := needModel(s, "verify needs a model"); err != nil {
		return err
	}
	verdict, _, err := checkedVerdict(ctx, s, func(objection string) (vision.Verdict, error) {
		view, err := settledView(ctx, s)
		if err != nil {
			return vision.Verdict{}, err
		}
		return s.Run.Model.Verify(ctx, strings.TrimSpace(claim+"\n"+objection), view)
	})
	if err != nil {
		return err
	}
	if !verdict.Succeeded {
		return fault.Failed("the model judged the claim to be false").With("claim", claim).With("model", verdict.Rationale)
	}
	s.Events.Step().ModelJudged = verdict.ConfirmingText == ""
	return nil
}

// Ask has the model answer a question about the page, in the shape of a JSON Schema if one is given.
func Ask(ctx context.Context, s *stepenv.Step, question string, schema any) (any, error) {
	if err := needModel(s, "extract with ask needs a model"); err != nil {
		return nil, err
	}
	view, err := settledView(ctx, s)
	if err != nil {
		return nil, err
	}
	answer, err := s.Run.Model.Ask(ctx, question, schema, view)
	if err == nil {
		s.Events.Step().ResolvedBy = result.ByVision
	}
	return answer, err
}

func settledView(ctx context.Context, s *stepenv.Step) (vision.View, error) {
	if err := s.Run.Handlers(ctx); err != nil {
		return vision.View{}, err
	}
	if err := s.Page.Settle(ctx); err != nil {
		return vision.View{}, err
	}
	return outlined(ctx, s)
}
