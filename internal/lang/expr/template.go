package expr

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"

	"github.com/rpa/rpa/internal/base/fault"
)

const opener = "${{"

// IsTemplate reports whether a text holds any ${{.
func IsTemplate(text string) bool { return strings.Contains(text, opener) }

// Scan splits a template into its parts, and evaluates nothing. Its error is a *fault.Error.
func Scan(template string) ([]Part, error) {
	var parts []Part
	for offset := 0; template != ""; {
		literal, rest, found := strings.Cut(template, opener)
		if literal != "" {
			parts = append(parts, Part{Text: literal, Offset: offset})
		}
		if !found {
			break
		}
		offset += utf8.RuneCountInString(literal) + len(opener)
		inner, problem := untilCloser(rest)
		if problem != nil {
			problem.Offset += offset
			return nil, problem
		}
		source := strings.TrimLeftFunc(inner, unicode.IsSpace)
		indent := utf8.RuneCountInString(inner[:len(inner)-len(source)])
		parts = append(parts, Part{Expr: strings.TrimSpace(source), Offset: offset + indent})
		offset += utf8.RuneCountInString(inner) + len("}}")
		template = rest[len(inner)+len("}}"):]
	}
	return parts, nil
}

// untilCloser gives the text before the }} that ends an expression. The lexer knows which braces are in strings.
func untilCloser(text string) (string, *fault.Error) {
	unclosed := &fault.Error{Offset: -len(opener), Width: len(opener), Message: "this ${{ is never closed", Hint: "end it with }}"}
	tokens := lexer.New()
	tokens.Reset(file.NewSource(text))
	for depth := 0; ; {
		token, err := tokens.Next()
		switch {
		case err != nil && strings.Contains(text, "}}"):
			return "", syntaxProblem(text, err)
		case err != nil || token.Kind == lexer.EOF:
			return "", unclosed
		case token.Is(lexer.Bracket, "{"):
			depth++
		case token.Is(lexer.Bracket, "}") && depth > 0:
			depth--
		case token.Is(lexer.Bracket, "}"):
			inner := text[:byteOffset(text, token.From)]
			if !strings.HasPrefix(text[len(inner):], "}}") {
				return "", unclosed
			}
			if strings.TrimSpace(inner) == "" {
				unclosed.Message, unclosed.Hint = "this ${{ }} is empty", "put an expression inside, such as inputs.name"
				return "", unclosed
			}
			return inner, nil
		}
	}
}

func byteOffset(text string, characters int) int {
	for i := range text {
		if characters == 0 {
			return i
		}
		characters--
	}
	return len(text)
}

// Whole gives the expression of a template that is exactly one ${{ }}.
func Whole(template string) (Part, bool) {
	if !strings.HasPrefix(template, opener) {
		return Part{}, false
	}
	parts, err := Scan(template)
	if err != nil || len(parts) != 1 {
		return Part{}, false
	}
	return parts[0], true
}

// Render fills in a template. One that is exactly one ${{ }} keeps its value's type; any other gives a string.
func (e *Env) Render(ctx context.Context, template string) (any, error) {
	if part, ok := Whole(template); ok {
		return e.Eval(ctx, part.Expr)
	}
	return e.RenderText(ctx, template)
}

// RenderText fills in a template where text is expected.
func (e *Env) RenderText(ctx context.Context, template string) (string, error) {
	if !IsTemplate(template) {
		return template, nil
	}
	parts, err := e.RenderParts(ctx, template)
	return joinParts(parts), err
}

// RenderParts fills in a template, and keeps the author's text apart from the values.
func (e *Env) RenderParts(ctx context.Context, template string) ([]Part, error) {
	parts, err := Scan(template)
	if err != nil {
		return nil, err
	}
	size := 0
	for i, part := range parts {
		if part.Expr == "" {
			continue
		}
		value, err := e.Eval(ctx, part.Expr)
		if err != nil {
			return nil, err
		}
		parts[i].Text = Format(value)
		if size += len(parts[i].Text); size > maxValueBytes {
			return nil, tooMuchMemory()
		}
	}
	return parts, nil
}

func joinParts(parts []Part) string {
	var out strings.Builder
	for _, part := range parts {
		out.WriteString(part.Text)
	}
	return out.String()
}
