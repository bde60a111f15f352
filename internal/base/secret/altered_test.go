package secret_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/base/secret"
)

func TestAlteredSecretIsStillFound(t *testing.T) {
	var r secret.Redactor
	r.Add("Correct-Horse-9")
	r.Add("Pin1")
	for text, want := range map[string]string{
		"CORRECT-HORSE-9":                 "***",
		"https://correct-horse-9.example": "https://***.example",
		`button "Hello Correct-Ho…"`:      `button "Hello ***…"`,
		"Correct-H... and Corr…":          "***... and ***…",
		`"Correct-Ho"... is not JSON`:     `"***"... is not JSON`,
		// These are too little to tell from chance.
		"PIN1, Cor… and Correct": "PIN1, Cor… and Correct",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestSecretIsFoundAnywhereInALongText(t *testing.T) {
	const value = `p&ss "wörd"`
	var r secret.Redactor
	r.Add(value)
	escaped := url.QueryEscape(url.QueryEscape(value))
	for _, around := range []int{64 << 10, 128 << 10} {
		for before := around - len(escaped); before <= around; before += 7 {
			padding := strings.Repeat("x", before)
			if got := r.Text(padding + escaped + padding); got != padding+secret.Mask+padding {
				t.Fatalf("missed after %d bytes", before)
			}
		}
	}
}

func TestDataIsMaskedOnlyForALiveSecret(t *testing.T) {
	var r secret.Redactor
	r.Add("Paris-in-the-Spring-1924")
	r.Add("4711")
	r.AddUntil("4711", time.Now().Add(-time.Hour))
	r.AddUntil("123456", time.Now().Add(-time.Hour))
	r.AddUntil("654321", time.Now().Add(time.Hour))
	for text, masked := range map[string]bool{
		"INV-4711-09": true, "PO-654321": true, "Paris-in-the-Sp…": true, "PO-123456": false, "Off to Paris...": false,
	} {
		if secret.Shows(r.ForData(), text) != masked || !secret.Shows(&r, text) {
			t.Errorf("%q is %q in data and %q in a log", text, r.ForData().Text(text), r.Text(text))
		}
	}
}
