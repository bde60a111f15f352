package api

import (
	"fmt"

	"github.com/rpa/rpa/pkg/result"
)

// Refusal is an error that a caller is told, with its HTTP status.
type Refusal struct {
	Status int
	Problem
}

// Refuse makes a Refusal.
func Refuse(status int, format string, args ...any) *Refusal {
	return &Refusal{Status: status, Problem: Problem{Error: result.Failure{Message: fmt.Sprintf(format, args...)}}}
}

// WithHint sets the hint.
func (r *Refusal) WithHint(format string, args ...any) *Refusal {
	r.Problem.Error.Hint = fmt.Sprintf(format, args...)
	return r
}

func (r *Refusal) Error() string { return r.Problem.Error.Message }
