package table_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/batch/table"
)

var (
	names = []string{"item_id", "name", "amount"}
	kinds = []string{"string", "string", "number"}
	clean = [][]any{{"007", "Zoë, Ltd", 1234.5}, {"010", "two\nlines", nil}}
)

func save(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func values(path string) ([][]any, error) {
	read, err := table.Read(path, "", names)
	if err != nil {
		return nil, err
	}
	var rows [][]any
	for _, row := range read.Rows {
		typed := make([]any, len(names))
		for i, cell := range row.Cells {
			if cell.Empty() {
				continue
			}
			if typed[i], err = cell.As(kinds[i]); err != nil {
				return nil, err
			}
		}
		rows = append(rows, typed)
	}
	return rows, nil
}

func wantValues(t *testing.T, path string, want [][]any) {
	t.Helper()
	if got, err := values(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, %v; want %#v", filepath.Base(path), got, err, want)
	}
}

func wantRefusal(t *testing.T, path, want string) {
	t.Helper()
	_, err := values(path)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", filepath.Base(path), err, want)
	} else if f := fault.From(err); f.Blame != fault.Usage || f.Hint == "" {
		t.Errorf("%s: %v is not a usage fault with a hint", filepath.Base(path), err)
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const rows = "007,\"Zoë, Ltd\",1234.5\n010,\"two\nlines\",\n"
	const plain = "item_id,name,amount\n" + rows
	const tabs = "item_id\tname\tamount\n007\tZoë, Ltd\t1234.5\n010\t\"two\nlines\"\t\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	for name, content := range map[string]string{
		"clean.csv":       plain,
		"UPPER.CSV":       plain,
		"bom.csv":         "\ufeff" + plain,
		"crlf.csv":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"cr.csv":          strings.ReplaceAll(plain, "\n", "\r"),
		"ctrl-z.csv":      plain + "\x1a",
		"ctrl-z-open.csv": strings.TrimSuffix(plain, "\n") + "\x1a\r\n",
		"no-end.csv":      strings.TrimSuffix(plain, "\n"),
		"empty-rows.csv":  "\n,,\nitem_id,name,amount\n\n , ,\n" + rows + ",,\n",
		"title.csv":       "Orders; March,,\nExported:,today\n\n" + plain,
		"headers.csv":     " Item ID ,NAME\u00a0,Amount,\n" + rows,
		"spaces.csv":      "item-id, name, amount\n007 , \"Zoë, Ltd\", 1234.5\n010, \"two\nlines\", \n",
		"semicolons.csv":  "item_id;name;amount\n007;Zoë, Ltd;1.234,50\n010;\"two\nlines\";\n",
		"sep.csv":         "sep=|\nitem_id|name|amount\n007|Zoë, Ltd|1234.5\n010|\"two\nlines\"|\n",
		"guarded.csv":     "item_id,name,amount\n=\"007\",\"Zoë, Ltd\",1234.5\n\"=\"\"010\"\"\",\"two\nlines\",\n",
		"extra.csv":       ",amount,note,name,note,item_id\n0,1234.5,5\" nails,\"Zoë, Ltd\",,007\n1,,,\"two\nlines\",,010\n",
		"tabs.tsv":        tabs,
		"tabs.csv":        tabs,
		"excel.txt":       utf16,
		"list.json":       `[{"item_id": "007", "name": "Zoë, Ltd", "amount": 1234.5}, {"Item ID": "010", "name": "two\nlines", "amount": null}]`,
		"lines.jsonl":     "\ufeff{\"item_id\": \"007\", \"name\": \"Zoë, Ltd\", \"amount\": \"1234.5\"}\r\n\r\n{\"item_id\": \"010\", \"name\": \"two\\nlines\"}",
		"list.yaml":       "- &a {item_id: 007, name: 'Zoë, Ltd', amount: 1234.5}\n-\n- <<: *a\n  item_id: 010\n  name: \"two\\nlines\"\n  amount:\n---\n",
	} {
		wantValues(t, save(t, name, content), clean)
	}
}

func TestSpellingIsKeptForText(t *testing.T) {
	want := [][]any{{"1.10", "no", 1.234}}
	wantValues(t, save(t, "a.csv", "item_id,name,amount\n1.10,no,1.234\n"), want)
	wantValues(t, save(t, "a.json", `[{"item_id": 1.10, "name": "no", "amount": 1.234}]`), want)
	wantValues(t, save(t, "a.yaml", "- {item_id: 1.10, name: no, amount: 1.234}"), want)
	wantValues(t, save(t, "notes.yaml", "- item_id: 1.10 # a note\n  name: 'no' #1\n  amount: 1.234\n  other: a #b\n"), want)
	wantValues(t, save(t, "written.csv", "item_id,name\n'+44 20,'t Hooft\n"), [][]any{{"+44 20", "'t Hooft", nil}})
	wantValues(t, save(t, "points.csv", "name;amount\na;1.234\nTotal;2.5\n"), [][]any{{nil, "a", 1.234}, {nil, "Total", 2.5}})
}

func TestWhatIsNotCertainIsRefused(t *testing.T) {
	bomb := "- a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("  a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for _, c := range []struct{ name, content, want string }{
		{"comma.csv", "name,amount\na,\"1,234\"\n", "could mean 1234"},
		{"point.csv", "name;amount\na;1.234\n", "could mean 1234"},
		{"mixed.tsv", "name\tamount\na\t1.234\nb\t2,5\n", "could mean 1234"},
		{"latin1.csv", "name\nAda\nZo\xeb\n", "line 3 holds bytes that are not valid text"},
		{"twice.csv", "name,amount, Name\na,1,b\n", `"name" is column 1, and "Name" is column 3`},
		{"long.csv", "name,amount\na,1\nb,1,234\n", "row 2 (line 3): the header has 2 cells, but this row has 3"},
		{"short.csv", "item_id,name,amount\n1,5\n", "row 1 (line 2): the header has 3 cells, but this row has 2"},
		{"quote.csv", "amount,name\n1,\"Ada\n2,Grace\n", "line 2, column 2: a value opens with a quote"},
		{"again.csv", "name,amount\na,1\nname,amount\nb,2\n", "row 2 (line 3): this is the header again"},
		{"above.csv", "1,a,2\nitem_id,name,amount\n2,b,3\n", "too full for a title"},
		{"totals.csv", "name,amount\na,1\nb,2.5\nTotal,3.5\n", "row 3 (line 4): \"Total\" looks like a line of totals"},
		{"shortened.csv", "item_id\n1.23457E+15\n", "last digits"},
		{"formula.csv", "name\n#N/A\n", "a spreadsheet's error"},
		{"empty.csv", "", "has no rows"},
		{"header.csv", "name,amount\n", "has no rows"},
		{"wide.csv", strings.Repeat("a,", 1001) + "name\n", "limit of 1000 columns"},
		{"zip.csv", "PK\x03\x04", "workbook"},
		{"old.xls", "", "not a kind of table"},
		{"text.xlsx", "name\nAda\n", "not a workbook"},
		{"broken.json", "[\n{\"name\": \"a\"},\n]", "line 3 is not valid JSON"},
		{"object.json", `{"name": "a"}`, "does not hold a list"},
		{"twice.json", "[{\"name\": \"a\"},\n{\"name\": \"a\", \"name\": \"b\"}]", "row 2 (line 2): it names a column twice"},
		{"scalar.jsonl", "{\"name\": \"a\"}\n5\n", "row 2 (line 2): it is not a record"},
		{"deep.json", strings.Repeat("[", 20_000), "not valid JSON"},
		{"twice.yaml", "- {name: a, name: b}", `has "name" twice`},
		{"slip.json", "[{\"amount\": 1},\n{\"amuont\": 2}]", `row 2 (line 2): "amuont" resembles amount`},
		{"comment.yaml", "- name: Order #12\n", `column "name": " #" starts a YAML comment`},
		{"hidden.yaml", "- name: #12\n  amount: 1\n", `column "name": " #" starts a YAML comment`},
		{"comma.yaml", "- {amount: 1,234}\n", `column "amount": the comma ends the value`},
		{"cycle.yaml", "- &a {name: *a}", "nested more than"},
		{"bomb.yaml", bomb, "aliases expand"},
	} {
		wantRefusal(t, save(t, c.name, c.content), c.want)
	}
	wantRefusal(t, filepath.Join(t.TempDir(), "gone.csv"), "no such table")
}

func TestAnyValueSurvivesACSVFile(t *testing.T) {
	path := save(t, "any.csv", "")
	rapid.Check(t, func(t *rapid.T) {
		want := "x" + rapid.StringOf(rapid.SampledFrom([]rune("a1é,;|\t\"\n ="))).Draw(t, "value") + "x"
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(",;\t|")).Draw(t, "separator")
		if err := writer.WriteAll([][]string{{"name", "item_id"}, {want, want}}); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := values(path); err != nil || !reflect.DeepEqual(got, [][]any{{want, want, nil}}) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestNoTextPanics(t *testing.T) {
	dir := t.TempDir()
	pieces := []string{"name", "amount", "Total", ",", ";", "\"", "\n", "\r", " ", "=", "[", "]", "{", "}", ":", "- ", "1", "&a", "*a", "<<", "---"}
	rapid.Check(t, func(t *rapid.T) {
		path := filepath.Join(dir, "a"+rapid.SampledFrom([]string{".csv", ".json", ".jsonl", ".yaml"}).Draw(t, "kind"))
		content := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := values(path); err != nil && fault.From(err).Blame != fault.Usage {
			t.Fatalf("%v is not a usage fault", err)
		}
	})
}

func TestTotalsAndFootnotesAreNotRows(t *testing.T) {
	const head, two = "name,item_id,amount\n", "Ada,A1,10\nGrace,A2,20.5\n"
	for content, want := range map[string]string{
		head + two + "Subtotal,,30.5\nAlan,A3,5\n":                           `row 3 (line 4): "Subtotal" looks like a line of totals`,
		head + "Ada,A1,10\nZwischensumme,,10\nAlan,A3,5\n":                   "row 2 (line 3)",
		head + two + "Total,,30.5\nAlan,A3,5\n":                              "row 3 (line 4)",
		head + "Total,,30.5\n" + two:                                         "row 1 (line 2)",
		head + two + "Total incl. VAT:,,36.3\n":                              "line of totals",
		head + two + "North total,,30.5\n":                                   "line of totals",
		head + "Ada,A1,10\nAda Total,,10\nAlan,A3,5\n":                       "line of totals",
		head + two + "合計,,30.5\n":                                            "line of totals",
		head + two + ",Total,30.5\n":                                         "line of totals",
		head + two + ",,30.5\n":                                              "line of totals",
		head + two + "* Prices exclude VAT,,\n":                              `"* Prices exclude VAT" looks like a footnote`,
		",name,item_id,amount\n,Ada,A1,10\n,Grace,A2,20.5\n,,,30.5\n":        "line of totals",
		",name,amount\n,Ada,1\n,Grace,2\n,All amounts are given in euros,\n": "footnote",
		head + two + "Source:,ERP,\n":                                        "footnote",
		head + two + "All amounts are given in euros,,\n":                    "footnote",
		head + two + "\nStrictly confidential,,\n":                           "footnote",
		head + two + "Total,,30.5\n\nExported on 2 March,,\n":                "line of totals",
		"name\nAda\nGrace\n\nNote: ask Alan first\n":                         "footnote",
		"name,amount\na,\"1,000.50\"\nb,2\nTotal amount,\"1,002.50\"\n":      "line of totals",
	} {
		wantRefusal(t, save(t, "a.csv", content), want)
	}
	for _, content := range []string{
		head + two + "Total Care Ltd,A3,30.5\n",
		head + two + "Total Care Ltd,,7\n",
		head + "Ada,A1,10\nTotal Care Ltd,,10\n",
		head + two + "Total,A3,7\n",
		head + "Ada,A1,10\nTotal,,7\nGrace,A2,1\n",
		head + two + "Total Care Ltd,,\n",
		head + two + "*NSYNC,A3,7\n",
		head + two + "\nAlan,,\n",
		"item_id,name,amount\n1,Ada,1\n2,Grace,1\n3,Total,2\n",
		"name\nAda\nTotal\nThe Royal Society for the Protection of Birds\n",
		"name\n#1\n#FF0000\n#SALE\n#general\nError: 500\n",
	} {
		if _, err := values(save(t, "a.csv", content)); err != nil {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestASpreadsheetsErrorInAnyLanguageIsNoValue(t *testing.T) {
	for text := range strings.FieldsSeq(`#CALC! #NV #ERROR! #WERT! #BEZUG! #NOM? #¡VALOR! #¿NOMBRE? #N/D #N/B #Н/Д #ДЕЛ/0! #ЗНАЧ! #DIV/0!
		#SPILL! #BLOCKED! #GETTING_DATA #スピル! #ÜBERLAUF! #PUUTTUU! #DZIEL/0! #Error Err:502 ########`) {
		wantRefusal(t, save(t, "a.csv", "name\n"+text+"\n"), "a spreadsheet's error")
	}
}
