package csvcell_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/csvcell"
)

func TestText(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, ""},
		{"00042", "00042"},
		{"a=b", "a=b"},
		{true, "true"},
		{-5, "-5"},
		{-1234567.5, "-1234567.5"},
		{"-1,234.50", "-1,234.50"},
		{json.Number("12345678901234567890"), "12345678901234567890"},
		{time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC), "2026-01-02T00:00:00Z"},
		{[]any{"<a>", 1}, `["<a>",1]`},
		{map[string]any{"a": nil}, `{"a":null}`},
		{"=1+1", "'=1+1"},
		{"+44 20 7946", "'+44 20 7946"},
		{"-2+3", "'-2+3"},
		{"-2\n=1", "'-2\n=1"},
		{"@SUM(A1)", "'@SUM(A1)"},
		{" \u00a0\n=1", "' \u00a0\n=1"},
		{"\tx", "'\tx"},
		{"＝1", "'＝1"},
	} {
		if got := csvcell.Text(c.value); got != c.want {
			t.Errorf("Text(%#v) = %q, want %q", c.value, got, c.want)
		}
	}
}
