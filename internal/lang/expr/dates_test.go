package expr_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

const someDay = `date("2026-03-04T05:06:07.089+02:00")`

func TestDatePatterns(t *testing.T) {
	for source, want := range map[string]string{
		someDay + `.Format("YYYY-MM-DD")`:                                "2026-03-04",
		someDay + `.Format("D/M/YY H:mm a")`:                             "4/3/26 5:06 am",
		someDay + `.Format("dddd, MMMM D [at] hh:mm A")`:                 "Wednesday, March 4 at 05:06 AM",
		someDay + `.Format("yyyy-MM-ddTHH:mm:ss.SSSZ")`:                  "2026-03-04T05:06:07.089+02:00",
		someDay + `.Format("YYYY-MM-01")`:                                "2026-03-01",
		someDay + `.Format("YYYY年M月D日")`:                                 "2026年3月4日",
		someDay + `.Format("[Month] MM")`:                                "Month 03",
		someDay + `.Format("D")`:                                         "4",
		someDay + `.Format("02.01.2006 (DD.MM.YYYY)")`:                   "04.03.2026 (DD.MM.YYYY)",
		someDay + `.Format("Monday")`:                                    "Wednesday",
		someDay + `.Format("15h04")`:                                     "05h06",
		`vars.none?.Format("YYYY") ?? "none"`:                            "none",
		`date(" 31.12.2026 ", "DD.MM.YYYY")`:                             "2026-12-31T00:00:00Z",
		`date("Q1 5 mar 2026", "[Q1] D MMM YYYY")`:                       "2026-03-05T00:00:00Z",
		`date("1/7/2026 3:00 PM", "D/M/YYYY h:mm A", "Europe/Berlin")`:   "2026-07-01T15:00:00+02:00",
		`date("31.12.2026", "02.01.2006").Format("YYYYMMDD")`:            "20261231",
		`(date("2026-03-01") - duration("24h")).Format("ddd DD MMM YY")`: "Sat 28 Feb 26",
	} {
		if have, err := newEnv().Eval(t.Context(), source); err != nil || have != want {
			t.Errorf("%s gives %#v, %v; want %s", source, have, err, want)
		}
	}
}

func TestADoubtfulDateIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		someDay + `.Format("dd/mm/yyyy")`:            "mixes up months and minutes",
		someDay + `.Format("YYYY-MM-DD HH:MM")`:      "mixes up months and minutes",
		someDay + `.Format("%Y-%m-%d")`:              "% means nothing",
		someDay + `.Format("DD of MMMM")`:            "o means nothing",
		`vars.text.Format("YYYY")`:                   `Format needs a date, not the text "5"`,
		`date("31/02/2026", "DD/MM/YYYY")`:           "not a date of the form DD/MM/YYYY",
		`date("12/31/2026", "DD/MM/YYYY")`:           "not a date of the form",
		`date("01/02/2026 x", "DD/MM/YYYY")`:         "not a date of the form",
		`date("01/02/2026", "DD/MM/YYYY", "Berlin")`: `"Berlin" is not a time zone`,
	} {
		if have, err := newEnv().Eval(t.Context(), source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %#v, %v; want the error %s", source, have, err, want)
		}
	}
}

func TestAFormattedDateIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		want := time.Unix(random.Int64N(4e9), 0).UTC().Format(time.RFC3339)
		for _, pattern := range []string{"YYYYMMDDHHmmss", "dddd D MMMM YYYY, h:m:s a ZZ", "M/d/yyyy H:mm:ss.SSS"} {
			source := fmt.Sprintf("date(date(%q).Format(%q), %[2]q)", want, pattern)
			if have, err := newEnv().Eval(t.Context(), source); err != nil || have != want {
				t.Fatalf("%s gives %v, %v", source, have, err)
			}
		}
	}
}
