package outfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rpa/rpa/internal/exec/outfile"
)

func TestAppendKeepsTheFilesFormatOrRefuses(t *testing.T) {
	utf16 := func(order unicode.Endianness, text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	little, big := unicode.LittleEndian, unicode.BigEndian
	longLegacy := "name,amount\n" + strings.Repeat("a,1\n", 100_000) + "Ren\xe9,2\n"
	for _, c := range []struct{ file, before, name, after, refusal string }{
		{file: "empty.csv", name: "a;b", after: "name,amount\na;b,1.5\n"},
		{file: "semicolons.csv", before: "amount;name\n2;x\n", name: "a;b", after: "amount;name\n2;x\n1.5;\"a;b\"\n"},
		{file: "commas.csv", before: "name;amount\r\nx;2,50", name: "a,b", after: "name;amount\r\nx;2,50\r\na,b;1,5\r\n"},
		{file: "sep.csv", before: "sep=|\n Name |AMOUNT\n", name: "Zoë", after: "sep=|\n Name |AMOUNT\nZoë|1.5\n"},
		{file: "cr.csv", before: "name\tamount\r", name: "a", after: "name\tamount\ra\t1.5\r"},
		{file: "bom.csv", before: "\ufeff", name: "Zoë", after: "\ufeffname,amount\nZoë,1.5\n"},
		{file: "dos.csv", before: "name,amount\r\n\x1a", name: "a", after: "name,amount\r\na,1.5\r\n"},
		{file: "little.csv", before: utf16(little, "name\tamount\r\n"), name: "Zoë", after: utf16(little, "name\tamount\r\nZoë\t1.5\r\n")},
		{file: "big.jsonl", before: utf16(big, "{}"), name: "Zoë", after: utf16(big, "{}\n{\"name\":\"Zoë\",\"amount\":1.5}\n")},
		{file: "list.json", before: utf16(little, "[]\r\n"), name: "Zoë", after: utf16(little, "[\r\n  {\r\n    \"name\": \"Zoë\",\r\n    \"amount\": 1.5\r\n  }\r\n]\r\n")},
		{file: "ascii.csv", before: "name,amount\nRen\xe9,2\n", name: "a", after: "name,amount\nRen\xe9,2\na,1.5\n"},
		{file: "legacy.csv", before: longLegacy, name: "Zoë", refusal: "is not UTF-8"},
		{file: "legacy.jsonl", before: "{\"name\":\"Ren\xe9\"}\n", name: "Zoë", refusal: "is not UTF-8"},
		{file: "legacy.json", before: "[{\"name\":\"Ren\xe9\"}]", name: "Zoë", refusal: "is not UTF-8"},
		{file: "no-bom.csv", before: utf16(little, "name,amount\n")[2:], name: "a", refusal: "is not UTF-8"},
		{file: "title.csv", before: "Orders, March\n\nname;amount\n", name: "a", after: "Orders, March\n\nname;amount\na;1.5\n"},
		{file: "list.jsonl", before: "[\n{}]\n", name: "a", refusal: "holds one JSON list"},
		{file: "other.csv", before: "name;total\n", name: "a", refusal: `no column "amount"`},
	} {
		path := filepath.Join(t.TempDir(), c.file)
		if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		err := outfile.Table{Columns: []string{"name", "amount"}, Records: []map[string]any{{"name": c.name, "amount": 1.5}}}.Append(path)
		if c.refusal != "" {
			c.after = c.before
		}
		if after, _ := os.ReadFile(path); string(after) != c.after || (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %.200q, %v; want %.200q, %q", c.file, after, err, c.after, c.refusal)
		}
	}
}
