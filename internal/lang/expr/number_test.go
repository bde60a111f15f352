package expr_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/rpa/rpa/internal/lang/expr"
)

func TestReadNumber(t *testing.T) {
	for locale, cases := range map[string]map[string]any{
		"": {
			"42": 42, " 007 ": 7, "1,234": 1234, "1.234": 1.234, "12.00": 12, ".5": 0.5, "+3": 3, "−3": -3, "$1,234.50": 1234.5, "-$5": -5, "$-5": -5,
			"US$ 5": 5, "5 EUR": 5, "EUR5": 5, "£.99": 0.99, "Rs.500": 500, "₹12,34,567": 1234567, "１２円": 12, "9007199254740993": 9007199254740993,
			"": nil, "n/a": nil, "1,5": nil, "1,23.4": nil, "0,123": nil, "1.234,5": nil, "1.2.3": nil, "1 2": nil, "12 345": nil, "5-7": nil, "5-": nil, "--5": nil,
			"(5)": nil, "5%": nil, "5k": nil, "1e3": nil, "3 items": nil, "5 all": nil, "Total: 5": nil, "50¢": nil, "2026-01-02": nil, "99999999999999999999": nil,
		},
		"de-DE": {"1.234,50 €": 1234.5, "1.234": 1234, "1,234": 1.234, "1.5": nil, "0.123": nil, "1,234.50": nil},
		"fr-FR": {"1\u202f234,5\u00a0€": 1234.5, "1 234": 1234, "1.5": nil, "12 34": nil},
		"de-CH": {"CHF 1’234.50": 1234.5, "Fr. 1'234": 1234},
		"ar-EG": {"١٬٢٣٤٫٥": 1234.5, "1,234.5": 1234.5},
	} {
		for text, want := range cases {
			if have, err := expr.ReadNumber(text, locale); have != want || (err == nil) != (want != nil) {
				t.Errorf("%q in %q gives %#v, %v; want %#v", text, locale, have, err, want)
			}
		}
	}
}

func TestEachLocaleReadsWhatItWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, locale := range strings.Fields("en-US en-IN de-DE de-AT de-CH fr-FR es-ES pt-BR sv-SE pl-PL ru-RU tr-TR ja-JP he-IL ar-EG fa-IR bn-BD und no-such") {
		printer := message.NewPrinter(language.Make(locale))
		for range 100 {
			want := expr.Normalize(float64(random.IntN(2e9)-1e9) / []float64{1, 100, 1000}[random.IntN(3)])
			text := printer.Sprint(number.Decimal(want))
			if have, err := expr.ReadNumber(text, locale); have != want {
				t.Fatalf("%q in %s gives %#v, %v; want %#v", text, locale, have, err, want)
			}
		}
	}
}
