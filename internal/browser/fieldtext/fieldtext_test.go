package fieldtext

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestFormatsAreNoDifference(t *testing.T) {
	for _, pair := range [][2]string{
		{"4111111111111111", "4111 1111 1111 1111"}, {"4111-1111-1111-1111", "4111111111111111"},
		{"1234.5", "1,234.50"}, {"1234.5", "1.234,50 €"}, {"1234.5", "CHF 1'234.50"}, {"1234567.5", "12,34,567.50"}, {"1234.5", "1\u202f234,5"},
		{"$1,234.50", "1234.5"}, {"1,234", "1234"}, {"1234", "1,234"}, {"12,50", "12.50"}, {"-5", "($5.00)"}, {"-5", "−5"}, {".5", "0.50"},
		{"5", "5 kg"}, {"50%", "50"}, {"5", "005"}, {"1.10", "1.1"}, {"5", "Rs.5"},
		{"  Ann ", "Ann"}, {"straße", "STRASSE"}, {"O'Brien", "O’Brien"}, {"Mu\u0308ller", "Müller"}, {"My Post", "my-post"}, {"a, b", "a,b"},
		{"5550101234", "(555) 010-1234"}, {"555-010-1234", "555.010.1234"}, {"5550101234", "+1 (555) 010-1234"}, {"030 1234567", "+49 30 1234567"},
		{"+1 555 010 1234", "15550101234"}, {"0049301234567", "+49 30 1234567"}, {"555", "(555) ___-____"},
		{"sw1a 1aa", "SW1A 1AA"}, {"SW1A 1AA", "SW1A1AA"}, {"de89 3704 0044", "DE8937040044"}, {"12345678901", "123.456.789-01"},
		{"1225", "12/25"}, {"14032026", "14.03.2026"}, {"3/4/2026", "03/04/2026"}, {"2026-03-14", "14.03.2026"}, {"2026-03-14", "March 14, 2026"},
		{"9:30", "09:30"}, {"14:30", "2:30 PM"}, {"example.com", "https://example.com"}, {"123456789", "***-**-6789"},
		{"", "0.00"}, {"", "(___) ___-____"}, {"", "+1 "}, {"", "dd/mm/yyyy"}, {"\n", ""}, {"🙂", "🙂 "},
	} {
		if !Means(pair[0], Field{Content: pair[1]}) {
			t.Errorf("%q does not pass for %q", pair[1], pair[0])
		}
	}
}

func TestChangesAreADifference(t *testing.T) {
	for _, pair := range [][2]string{
		{"1234.50", "0.50"}, {"1234.5", "123.45"}, {"1234.50", "123,450"}, {"1234", "12.34"}, {"12,50", "1250"}, {"1.234", "1,234"}, {"1.234", "1234"},
		{"5000", "1000"}, {"-5", "5"}, {"5", "-5"}, {"1.005", "1.01"}, {"0.5", "50%"}, {"5", "50"}, {"5k", "5"}, {"12a", "12"}, {"00123", "123"}, {".5", "5"},
		{"1234567", "12345"}, {"5550101234", "(550) 101-2345"}, {"5550101234", "(555) 010-123_"}, {"+15550101234", "5550101234"},
		{"Ann", ""}, {"Ann", "Anne"}, {"Ann", "Ann Ann"}, {"Ann Lee", "AnnLee"}, {"O'Brien", "OBrien"}, {"Müller", "Muller"}, {"ann@x.com", "annx.com"},
		{"ann.lee@x.com", "annlee@x.com"}, {"ann+1@x.com", "ann1@x.com"}, {"Flat 1/2", "Flat 12"}, {"1.5 x 20", "15 x 20"}, {"1,2,3", "123"}, {"Hi 🙂", "Hi"}, {"!", ""},
		{"192.168.1.10", "192.168.110.___"}, {"one\ntwo", "onetwo"},
		{"2026-03-14", "20/26/0314"}, {"1/2/2026", "12/20/26"}, {"03/04/2026", "04/03/2026"}, {"2026-02-30", "2026-03-02"}, {"2026-03-14", "May 14, 2026"},
		{"14:30", "2:30 AM"}, {"123456789", "***-**-6780"}, {"", "Oslo"}, {"", "1"},
	} {
		if Means(pair[0], Field{Content: pair[1]}) {
			t.Errorf("%q passes for %q", pair[1], pair[0])
		}
	}
}

func TestTheFieldDecides(t *testing.T) {
	for _, c := range []struct {
		asked string
		field Field
		want  bool
	}{
		{"Secret", Field{Content: "secret", Type: "password"}, false},
		{"a-b1", Field{Content: "ab1", Type: "password"}, false},
		{"007", Field{Content: "7", Type: "number"}, true},
		{"1,5", Field{Content: "15", Type: "number"}, false},
		{"1 2", Field{Content: "12", Type: "number"}, false},
		{"new", Field{Content: "old new", Before: "old"}, false},
		{"Ann", Field{Content: "Dr Ann", Before: "Dr Ann", Blank: "Dr Ann"}, false},
		{"ab", Field{Content: "2026-AB", Before: "2026-XY", Blank: "2026-__"}, true},
		{"5", Field{Content: "5 kg", Before: "3 kg"}, true},
		{"", Field{Content: "kg", Before: "3 kg"}, true},
		{"Ams", Field{Content: "Amsterdam", Suggests: true}, true},
		{"Paris", Field{Content: "Paris, Texas", Before: "Paris, Texas", Suggests: true}, false},
		{"12", Field{Content: "123", Suggests: true}, false},
		{"5550101234", Field{Content: "+55 50101234", Before: "+1"}, false},
		{"+447700900123", Field{Content: "07700 900123", Beside: []string{"+44"}}, true},
		{"+447700900123", Field{Content: "7700 900123", Beside: []string{"+1"}}, false},
		{"2026-03-04", Field{Content: "04.03.2026", Placeholder: "TT.MM.JJJJ"}, true},
		{"2026-03-04", Field{Content: "03/04/2026", Placeholder: "dd/mm/yyyy"}, false},
		{"123-456", Field{Content: "1", Boxes: []string{"1", "2", "3", "4", "5", "6"}}, true},
		{"1234567", Field{Content: "1", Boxes: []string{"1", "2", "3", "4", "5", "6"}}, false},
		{"red, dark blue, gr", Field{Content: "gr", Beside: []string{"red", "×", "dark blue"}}, true},
		{"red,blue,", Field{Beside: []string{"red"}}, false},
		{"5000", Field{Beside: []string{"5000 is too much"}}, false},
		{"2026-03-14T09:30:00", Field{Content: "2026-03-14T09:30", Type: "datetime-local"}, true},
		{"2026-03-14T09:30:10", Field{Content: "2026-03-14T09:30", Type: "datetime-local"}, false},
		{"3/14/2026", Field{Content: "2026-03-14", Type: "date"}, true},
		{"14032026", Field{Content: "2026-12-03", Type: "date"}, false},
		{"2026-03-04", Field{Content: "2026-04-03", Type: "date"}, false},
		{"0230P", Field{Content: "14:30", Type: "time"}, true},
		{"#FF8800", Field{Content: "#ff8800", Type: "color"}, true},
		{"70", Field{Content: "50", Type: "range"}, false},
		{"one\ntwo", Field{Content: "one\n\ntwo\n", Kind: Rich}, true},
		{"one", Field{Content: "one\nold", Kind: Rich}, false},
		{"a:\n  b: 1\n", Field{Content: "a:\r\n\u00a0 b: 1", Kind: Code}, true},
		{"a:\n  b: 1\nc: 2", Field{Content: "a:\n  b: 1\n  c: 2", Kind: Code}, false},
		{"f(", Field{Content: "f()", Kind: Code}, false},
	} {
		if got := Means(c.asked, c.field); got != c.want {
			t.Errorf("Means(%q, %+v) = %v", c.asked, c.field, got)
		}
	}
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		asked string
		field Field
		want  string
	}{
		{"1234.5", Field{Content: "123.45"}, "123450"},
		{"1234.5", Field{Content: "12.345"}, "1234,5"},
		{"2026-03-04", Field{Placeholder: "DD.MM.YYYY"}, "04.03.2026"},
		{"2026-03-04", Field{Before: "mm/dd/yy"}, "030426"},
		{"3/4/2026", Field{}, "03/04/2026"},
		{"+1 555 0101", Field{Before: "+1 (___)"}, "5550101"},
		{"AB-123", Field{}, "AB123"},
	} {
		if got := Spellings(c.asked, c.field); !slices.Contains(got, c.want) {
			t.Errorf("%q is spelled %q, and not %q", c.asked, got, c.want)
		}
	}
	if got := Spellings("2026-03-04", Field{}); !slices.Equal(got, []string{"2026-03-04", "20260304"}) {
		t.Errorf("an order was guessed: %q", got)
	}
}

func TestASpellingDoesNotEvadeACheck(t *testing.T) {
	if !Evades("5000.5", "5000,5", "1000", Field{Content: "5000,5"}) {
		t.Error("a comma may get a number past its limit")
	}
	if Evades("12.5", "12,5", "125", Field{Content: "12,5"}) || Evades("1234.5", "1234,5", "99,00", Field{Content: "1.234,50"}) {
		t.Error("a field's own decimal mark is refused")
	}
}

func TestAfterTyping(t *testing.T) {
	for _, c := range [][3]string{{"to", "m", "tom"}, {"12", "3", "123"}, {"$0.00", "12.5", "12.5"}, {"99.00", "12.50", "12.50"}, {"(___) ___", "555", "555"}} {
		if got := AfterTyping(c[0], c[1], "", Field{})[0]; got != c[2] {
			t.Errorf("%q typed after %q aims for %q", c[1], c[0], got)
		}
	}
}

func formatAmount(random *rand.Rand, cents int) string {
	style := [][2]string{{",", "."}, {".", ","}, {" ", ","}, {"'", "."}, {"", "."}}[random.IntN(5)]
	whole := fmt.Sprint(cents / 100)
	for at := len(whole) - 3; at > 0; at -= 3 {
		whole = whole[:at] + style[0] + whole[at:]
	}
	return fmt.Sprintf([]string{"%s%s%02d", "$%s%s%02d", "%s%s%02d €", "EUR %s%s%02d"}[random.IntN(4)], whole, style[1], cents%100)
}

func TestAnAmountMeansItselfAndNoOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		cents := 1 + random.IntN(1<<(1+random.IntN(40)))
		asked := strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%d.%02d", cents/100, cents%100), "0"), ".")
		if held := formatAmount(random, cents); !Means(asked, Field{Content: held}) {
			t.Fatalf("%q does not pass for %q", held, asked)
		}
		for _, other := range []int{cents * 10, cents * 100, cents * 1000, cents / 10, cents / 100, cents % 100, cents + 1} {
			if held := formatAmount(random, other); other != cents && Means(asked, Field{Content: held}) {
				t.Fatalf("%q passes for %q", held, asked)
			}
		}
	}
}

func TestAMaskedCodeMeansItselfAndNoOther(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	mask := func(code string) (masked string) {
		for i, r := range code {
			if i > 0 && random.IntN(3) == 0 {
				masked += []string{" ", "-", "/"}[random.IntN(3)]
			}
			masked += strings.ToUpper(string(r))
		}
		return masked
	}
	for range 3000 {
		var code string
		for range 4 + random.IntN(14) {
			code += string("123456789123456789abc"[random.IntN(21)])
		}
		if held := mask(code); !Means(code, Field{Content: held}) {
			t.Fatalf("%q does not pass for %q", held, code)
		}
		at := random.IntN(len(code) - 1)
		dropped, swapped := code[:at]+code[at+1:], code[:at]+code[at+1:at+2]+code[at:at+1]+code[at+2:]
		for _, other := range []string{dropped, swapped, code[:at], code[1:] + code[:1], code + "7", code + code} {
			if held := mask(other); other != code && Means(code, Field{Content: held}) {
				t.Fatalf("%q passes for %q", held, code)
			}
		}
	}
}

func TestAnyTextIsJudged(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Split("1|20|2026|0|.|,|-|/|:| |+|(|)|dd|mm|yyyy|é|ß|\n|\u200b|*|$|\xff", "|")
	text := func() (text string) {
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 20000 {
		asked, f := text(), Field{Content: text(), Before: text(), Placeholder: text(), Type: []string{"text", "number", "date", "password"}[random.IntN(4)]}
		if Means(asked, f) && !IsEmpty(asked) && IsEmpty(f.Content) && !strings.Contains(f.Content, "*") {
			t.Fatalf("the empty %+v passes for %q", f, asked)
		}
		if !slices.Contains(Spellings(asked, f), asked) {
			t.Fatalf("%q is not among its own spellings", asked)
		}
	}
}
