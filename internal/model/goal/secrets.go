package goal

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/origin"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
)

var (
	namesSecret  = regexp.MustCompile(`\bsecrets\s*(?:\??\.\s*|\[\s*["'])([\w*-]+)`)
	placeholders = regexp.MustCompile(`\$?\{\{\s*(.*?)\s*\}\}`)
)

// secrets are those that a goal names. The model only ever holds their placeholders.
type secrets struct {
	step *stepenv.Step
	// home is the origin where the goal began, or that of base_url where it began on an empty tab.
	home string
	// exprs are the goal's expressions, by each spelling that the model may have seen.
	exprs map[string]string
}

func newSecrets(s *stepenv.Step) *secrets {
	start := s.Page.URL()
	if start == "about:blank" {
		start = s.Run.BaseURL
	}
	return &secrets{step: s, home: origin.Of(start), exprs: map[string]string{}}
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

// name allows the model an expression, and gives its placeholder.
func (s *secrets) name(expr string) string {
	s.exprs[withoutSpaces(expr)] = expr
	// A secret whose value is "password" has its own name redacted on the way to the model.
	s.exprs[withoutSpaces(s.step.Run.Redactor.Text(expr))] = expr
	return placeholder(expr)
}

// exprOf gives the expression of a text that is one of the goal's placeholders and nothing else.
func (s *secrets) exprOf(text string) (expr string, ok bool) {
	if match := placeholders.FindStringSubmatch(text); match != nil && match[0] == strings.TrimSpace(text) {
		expr, ok = s.exprs[withoutSpaces(match[1])]
	}
	return expr, ok
}

// fillIn is split and then reveal.
func (s *secrets) fillIn(ctx context.Context, into *browser.Element, text string) (string, error) {
	pieces, err := s.split(text)
	if err != nil {
		return "", err
	}
	return s.reveal(ctx, into, pieces...)
}

// piece is part of a text that the model wants typed: its own words, or a secret's expression.
type piece struct{ words, expr string }

// split refuses a text that uses a secret in any way but through one of the goal's placeholders.
func (s *secrets) split(text string) ([]piece, error) {
	var pieces []piece
	done := 0
	for _, at := range placeholders.FindAllStringSubmatchIndex(text, -1) {
		written := text[at[2]:at[3]]
		if expr, named := s.exprs[withoutSpaces(written)]; named {
			pieces = append(pieces, piece{words: text[done:at[0]]}, piece{expr: expr})
			done = at[1]
		} else if namesSecret.MatchString(written) {
			return nil, fatal{fault.Failed("the model tried to type the secret %s, which its goal does not name", placeholder(written)).
				WithHint("nothing was typed; if the goal needs that secret, put %s into its text", placeholder(written))}
		}
	}
	pieces = append(pieces, piece{words: text[done:]})
	for _, piece := range pieces {
		if s.step.Run.Redactor.Text(piece.words) != piece.words {
			return nil, fatal{fault.Failed("the model tried to type the value of a secret, which its goal does not name that way").
				WithHint("nothing was typed; hide where the page shows that value with vision.mask")}
		}
	}
	return slices.DeleteFunc(pieces, func(p piece) bool { return p == piece{} }), nil
}

// refuse is for text that is not typed into a field, such as an address.
func (s *secrets) refuse(text, where string) error {
	pieces, err := s.split(text)
	if slices.ContainsFunc(pieces, func(p piece) bool { return p.expr != "" }) {
		return fatal{fault.Failed("the model tried to put a secret into %s, and may only type one into a field", where).
			WithHint("write that action as an ordinary step")}
	}
	return err
}

// reveal gives the text to type into an element. A secret is evaluated only now, so that a one-time code is fresh.
func (s *secrets) reveal(ctx context.Context, into *browser.Element, pieces ...piece) (string, error) {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.words)
		if piece.expr == "" {
			continue
		}
		value, err := s.step.Eval.RenderText(ctx, placeholder(piece.expr))
		if err != nil {
			return "", fatal{err}
		}
		origin := into.Frame.Origin()
		for _, source := range s.sourcesOf(piece.expr, value) {
			if _, allowed := s.step.Run.SecretOrigins.Refuses(source, origin, []string{s.home}); allowed != nil {
				return "", fatal{fault.Failed("the goal tried to type the secret %s into a page of another origin", placeholder(piece.expr)).
					With("origin", origin).With("allowed", strings.Join(allowed, ", ")).
					WithHint("nothing was typed; if that site should get it, add its origin to the secret's origins")}
			}
		}
		text.WriteString(value)
	}
	return text.String(), nil
}

// sourcesOf gives the secrets that an expression names, since a one-time code does not contain its seed. Where it names none, its value holds one.
func (s *secrets) sourcesOf(expr, value string) (sources []string) {
	for _, match := range namesSecret.FindAllStringSubmatch(expr, -1) {
		sources = append(sources, s.step.Eval.Secrets[match[1]])
	}
	if sources == nil {
		return []string{value}
	}
	return sources
}
