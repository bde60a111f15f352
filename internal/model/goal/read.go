package goal

import (
	"context"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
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
	look := func() (observation, error) { return observeSettled(ctx, s) }
	verdict, _, err := checkedVerdict(s, look, func(view vision.View, objection string) (vision.Verdict, error) {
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
	seen, err := observeSettled(ctx, s)
	if err != nil {
		return nil, err
	}
	answer, err := s.Run.Model.Ask(ctx, question, schema, seen.view)
	if err == nil {
		s.Events.Step().ResolvedBy, s.Events.Step().ModelJudged = result.ByVision, !seen.holdsAnswer(answer)
	}
	return answer, err
}

func observeSettled(ctx context.Context, s *stepenv.Step) (observation, error) {
	if err := s.Run.Handlers(ctx); err != nil {
		return observation{}, err
	}
	if err := s.Page.Settle(ctx); err != nil {
		return observation{}, err
	}
	return observe(ctx, s, forAnswer)
}

// holdsAnswer reports whether every text and number in an answer stands on the page.
// A boolean, a null or an empty list cannot, and so is the model's own judgement.
func (o observation) holdsAnswer(answer any) bool {
	switch answer := answer.(type) {
	case string:
		return o.shows(answer)
	case int:
		return o.showsNumber(float64(answer))
	case float64:
		return o.showsNumber(answer)
	case map[string]any:
		return o.holdsAnswer(slices.Collect(maps.Values(answer)))
	case []any:
		return len(answer) > 0 && !slices.ContainsFunc(answer, func(item any) bool { return !o.holdsAnswer(item) })
	}
	return false
}

var (
	writtenNumber = regexp.MustCompile(`\d+(?:[.,'\x{a0}\x{202f}]\d+)*`)
	// A number is read both as 1,234.5 and as 1.234,5.
	numberReadings = []*strings.Replacer{
		strings.NewReplacer(",", "", "'", "", "\u00a0", "", "\u202f", ""),
		strings.NewReplacer(".", "", ",", ".", "'", "", "\u00a0", "", "\u202f", ""),
	}
)

func (o observation) showsNumber(number float64) bool {
	for _, written := range writtenNumber.FindAllString(strings.Join(o.texts(), "\n"), -1) {
		for _, reading := range numberReadings {
			if read, err := strconv.ParseFloat(reading.Replace(written), 64); err == nil && read == math.Abs(number) {
				return true
			}
		}
	}
	return false
}
