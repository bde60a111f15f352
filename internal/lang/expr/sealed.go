package expr

import (
	"reflect"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/lazy"
)

// wholeValue is an expression that gives a value as it is, or in a form that the redactor still knows.
var wholeValue = lazy.Regexp(`^\s*(\$\{\{)?\s*((totp|urlencode)\(\s*)?\w+(\??\.\w+)*\s*\)?\s*(\}\})?\s*$`)

// noteSecret is given each value that an expression reads or makes. A record counts only once something is taken from it.
func (r *run) noteSecret(value any) {
	if _, isRecord := value.(map[string]any); r.sealed && r.firstSecret == nil && !isRecord && r.env.HoldsSecret(value) {
		r.sawSecret, r.firstSecret = true, value
	}
}

// withoutSecret is the outcome of an expression that has computed with a secret. Its value, its operands and its
// error could each show a part of the secret that the redactor would not know, so only true or false comes out,
// or the very value that it read, as from text("body").
func (r *run) withoutSecret(value any, err error) (any, []seenValue, error) {
	if _, isVerdict := value.(bool); err == nil && (isVerdict || value != nil && reflect.DeepEqual(value, r.firstSecret)) {
		return value, nil, nil
	}
	return nil, nil, fault.Failed("this expression computes with a text that holds a secret, which is not allowed here").
		WithHint("use the secret whole, as in \"Bearer ${{ secrets.token }}\", or in totp() or urlencode()")
}
