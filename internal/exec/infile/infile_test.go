package infile

import (
	"bytes"
	"crypto/md5"
	"crypto/rc4"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
)

type readCase struct {
	name, content string
	options       Options
	// want is the whole value as JSON, or a part of the error. Warning is a part of the only warning.
	want, warning string
}

func (c readCase) run(t *testing.T) {
	t.Helper()
	path := filepath.Join(t.TempDir(), c.name)
	if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
		t.Fatal(err)
	}
	var warnings string
	c.options.Warn = func(message string) { warnings += message }
	value, err := Read(t.Context(), path, c.options)
	switch got := jsonvalue.JSON(value); {
	case err != nil && (!strings.Contains(err.Error(), c.want) || fault.From(err).Blame != fault.Flow):
		t.Errorf("%s: got the error %v, want %s", c.name, err, c.want)
	case err == nil && got != c.want:
		t.Errorf("%s: got %s, want %s", c.name, got, c.want)
	case !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "":
		t.Errorf("%s: warned %q, want %q", c.name, warnings, c.warning)
	}
}

func workbook(rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
	}
	content, _ := book.WriteToBuffer()
	return content.String()
}

func withCoverSheet(content string) string {
	book, _ := excelize.OpenReader(strings.NewReader(content))
	_, _ = book.NewSheet("Cover")
	_ = book.SetCellStr("Cover", "A1", "Exported today")
	_ = book.MoveSheet("Cover", "Sheet1")
	saved, _ := book.WriteToBuffer()
	return saved.String()
}

func TestTablesJSONAndText(t *testing.T) {
	const rows = `{"rows":[{"id":"007","total":"12.5"}]}`
	header, row := []any{"id", "total"}, []any{"007", 12.5}
	for _, c := range []readCase{
		{name: "plain.csv", content: "id,total\n007,12.5\n", want: rows},
		{name: "saved.CSV", content: "\ufeffReport\r\n\r\nid;total\r\n007;12.5\r\n;\r\n", want: rows},
		{name: "named.txt", content: "Note\tID\tTotal \nx\t007\t12.5", options: Options{Columns: []string{"id", "total"}}, want: rows},
		{name: "lacks.csv", content: "id,sum\n1,2", options: Options{Columns: []string{"id", "total"}}, want: `no column "total"`},
		{name: "header.csv", content: "id,total\n", want: `{"rows":[]}`},
		{name: "empty.csv", want: `{"rows":[]}`, warning: "the table is empty"},
		{name: "null.jsonl", content: `{"a": null, "b": ""}`, want: `{"rows":[{"a":null,"b":""}]}`},
		{name: "two.xlsx", content: withCoverSheet(workbook(header, row)), want: "several sheets have data"},
		{name: "two.xlsx", content: withCoverSheet(workbook(header, row)), options: Options{Columns: []string{"id", "total"}}, want: rows, warning: `"Cover" has data too`},
		{name: "twice.csv", content: "id,ID\n1,2\n", want: "names a column twice"},
		{name: "ragged.csv", content: "id,total\n007,12,5\n", want: "line 2"},
		{
			name: "totals.csv", content: "id,name,n\n1,a,2\n2,b,3\nTotal,,5\n", warning: "looks like a line of totals",
			want: `{"rows":[{"id":"1","n":"2","name":"a"},{"id":"2","n":"3","name":"b"},{"id":"Total","n":"5","name":""}]}`,
		},
		{name: "book.xlsx", content: workbook([]any{"Report"}, header, row), want: rows},
		{name: "title.xlsx", content: workbook([]any{"From", "May"}, []any{"id", "total", "n"}, row), want: "may not be the header"},
		{name: "sheet.xlsx", content: workbook(header, row), options: Options{Sheet: "Paid"}, want: `no sheet "Paid"`},
		{name: "typed.jsonl", content: "{\"id\": \"007\", \"total\": 12.5}\n\n", want: `{"rows":[{"id":"007","total":12.5}]}`},
		{name: "a.json", content: "\ufeff{\"id\": 9007199254740993, \"a\": [null]}", want: `{"json":{"a":[null],"id":9007199254740993}}`},
		{name: "bad.json", content: "{\r\n\"a\": 1,\r\n}", want: "line 3 is not valid JSON"},
		{name: "empty.json", want: "line 1 is not valid JSON"},
		{name: "wide.txt", content: "\xff\xfea\x00\r\x00\n\x00\xe9\x00", want: `{"text":"a\né"}`},
		{name: "legacy.txt", content: "caf\xe9", want: "not text in UTF-8"},
		{name: "large.txt", content: strings.Repeat("a", maxOtherBytes+1), want: "larger than the limit of 16 MB"},
		{name: "login.pdf", content: "<html>Log in", want: "is not a PDF"},
	} {
		c.run(t)
	}
}

// pdfOf makes a PDF with these page contents. A password locks it with revision 2 of the standard security handler.
func pdfOf(password string, pages ...string) string {
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>", "",
		"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/Unmapped<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H" +
			"/DescendantFonts[<</Type/Font/Subtype/CIDFontType2/BaseFont/X/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>>>>>",
	}
	padding, _ := hex.DecodeString("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
	owner := bytes.Repeat([]byte("o"), 32)
	key := md5.Sum(slices.Concat(slices.Concat([]byte(password), padding)[:32], owner, []byte("\xfc\xff\xff\xffid")))
	encrypt := func(key, plain []byte) []byte {
		cipher, _ := rc4.NewCipher(key)
		out := make([]byte, len(plain))
		cipher.XORKeyStream(out, plain)
		return out
	}
	kids, lock := "", ""
	for _, content := range pages {
		number := len(objects) + 1
		if password != "" {
			own := md5.Sum(append(key[:5:5], byte(number), 0, 0, 0, 0))
			content = string(encrypt(own[:10], []byte(content)))
			lock = fmt.Sprintf("/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%x>/U<%x>>>/ID[(id)(id)]", owner, encrypt(key[:5], padding))
		}
		kids += fmt.Sprintf("%d 0 R ", number+1)
		objects = append(objects, fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]/Resources 3 0 R/Contents %d 0 R>>", number))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	file, index := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(objects)+1, lock, len(file))
}

func TestPDFs(t *testing.T) {
	if testing.Short() {
		t.Skip("compiling the PDF reader takes seconds")
	}
	const (
		text = "BT /F 12 Tf 20 200 Td (Invoice 17) Tj 0 -20 Td (Total) Tj 150 0 Td (12.50) Tj ET"
		scan = "q 300 0 0 300 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
		want = `{"pages":["Invoice 17\nTotal 12.50"],"text":"Invoice 17\nTotal 12.50"}`
	)
	for _, c := range []readCase{
		{name: "a.pdf", content: pdfOf("", text), want: want},
		{name: "download", content: pdfOf("", text), want: want},
		{name: "scan.pdf", content: pdfOf("", scan), want: "has no text: it is a scan"},
		{
			name: "mixed.pdf", content: pdfOf("", text, "", scan), warning: "may be scans: 3",
			want: `{"pages":["Invoice 17\nTotal 12.50","",""],"text":"Invoice 17\nTotal 12.50\n\n"}`,
		},
		{name: "glyphs.pdf", content: pdfOf("", "BT /Unmapped 12 Tf 20 200 Td <002400250026> Tj ET"), want: "do not say which letters"},
		{name: "locked.pdf", content: pdfOf("open", text), want: "locked with a password"},
		{name: "wrong.pdf", content: pdfOf("open", text), options: Options{Password: "shut"}, want: "does not open it"},
		{name: "opened.pdf", content: pdfOf("open", text), options: Options{Password: "open"}, want: want},
		{name: "cut.pdf", content: pdfOf("", text)[:200], want: "damaged or incomplete"},
		{name: "long.pdf", content: pdfOf("", make([]string, maxPages+1)...), want: "limit of 2000"},
	} {
		c.run(t)
	}
}
