package inputs_test

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/inputs"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

func TestValuesTakeTheDeclaredType(t *testing.T) {
	for _, c := range []struct {
		kind        string
		given, want any
	}{
		{"", "00005", "00005"},
		{"string", 1234567.0, "1234567"},
		{"string", 0.00001, "0.00001"},
		{"string", true, "true"},
		{"number", " 007 ", 7},
		{"number", "5.0", 5},
		{"number", "1.234", 1.234},
		{"number", "12,50", 12.5},
		{"number", "0,125", 0.125},
		{"number", "1234,567", 1234.567},
		{"number", "1,234.50", 1234.5},
		{"number", "1.234,50 €", 1234.5},
		{"number", "-$1,234,567", -1234567},
		{"number", "1.234.567", 1234567},
		{"number", "12,34,567", 1234567},
		{"number", "\u22121\u202f234,5", -1234.5},
		{"number", "1'234.5", 1234.5},
		{"number", "1e3", 1000},
		{"number", "１２．５", 12.5},
		{"number", "9007199254740993", 9007199254740993},
		{"number", uint8(3), 3},
		{"boolean", "YES", true},
		{"boolean", "Falsch", false},
		{"boolean", 1, true},
		{"list", `["a", 2]`, []any{"a", 2}},
		{"list", `[a, 010, 2026-01-02]`, []any{"a", "010", "2026-01-02"}},
		{"list", []int{1, 2}, []any{1, 2}},
		{"object", `{a: 1.5}`, map[string]any{"a": 1.5}},
	} {
		got, err := inputs.Typed(c.kind, c.given)
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s %#v: got %#v, %v; want %#v", c.kind, c.given, got, err, c.want)
		}
	}
}

func TestUncertainValuesAreRefused(t *testing.T) {
	for _, c := range []struct {
		kind  string
		given any
		want  string
	}{
		{"number", "1,234", "could mean 1234 or a number near 1"},
		{"number", "1,23,4", "is not a number"},
		{"number", "12 34", "is not a number"},
		{"number", "12%", "is not a number"},
		{"number", "NaN", "is not a number"},
		{"number", "0x10", "is not a number"},
		{"number", "", "is not a number"},
		{"number", "1e999", "too large"},
		{"number", "12345678901234567890", "too large"},
		{"number", true, "expected a number, but got a boolean"},
		{"boolean", "maybe", "is not a boolean"},
		{"string", []any{1}, "expected text, but got a list"},
		{"string", nil, "expected text, but got nothing"},
		{"list", "a, b", "is not a list"},
		{"list", "&a [*a]", "is not a list"},
		{"object", "[1]", "is not an object"},
		{"object", func() {}, "not plain data"},
	} {
		_, err := inputs.Typed(c.kind, c.given)
		if err == nil || !strings.Contains(err.Error(), c.want) || fault.From(err).Blame != fault.Usage {
			t.Errorf("%s %#v: got %v, want a usage fault with %q", c.kind, c.given, err, c.want)
		}
	}
}

func TestEveryNumberReadsBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.Float64Range(-1e15, 1e15).Draw(t, "number")
		got, err := inputs.Typed("number", strconv.FormatFloat(f, 'f', -1, 64))
		if err != nil || got != jsonvalue.Number(f) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}
