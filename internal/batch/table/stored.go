package table

import (
	"bytes"
	"encoding/xml"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The library's row reader gives only texts, and its other calls load the whole sheet. So a cell's type, format and
// formula are read here, from the sheet's XML.

// storedCell is a cell as the file holds it.
type storedCell struct {
	column, style int
	kind          string
	// value and formula are nil where the cell has none.
	value, formula *string
}

// sheetXML follows the workbook's relationships to a sheet's part. It gives nil for a chart sheet.
func sheetXML(book *excelize.File, name string) (data []byte) {
	id := ""
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		if sheet.Name == name {
			id = sheet.ID
		}
	}
	book.Pkg.Range(func(key, value any) bool {
		part, _ := key.(string)
		content, _ := value.([]byte)
		var list struct {
			Relationship []struct {
				ID     string `xml:"Id,attr"`
				Type   string `xml:",attr"`
				Target string `xml:",attr"`
			}
		}
		if path.Ext(part) != ".rels" || xml.Unmarshal(content, &list) != nil {
			return true
		}
		for _, link := range list.Relationship {
			if link.ID == id && strings.HasSuffix(link.Type, "/worksheet") {
				target := strings.ReplaceAll(link.Target, `\`, "/")
				if !path.IsAbs(target) {
					target = path.Join("/", part, "../..", target)
				}
				found, _ := book.Pkg.Load(target[1:])
				data, _ = found.([]byte)
			}
		}
		return data == nil
	})
	return data
}

// storedRows reads a sheet's rows in order.
type storedRows struct {
	decoder *xml.Decoder
	// line and cells are the row that was read last.
	line  int
	cells []storedCell
}

func newStoredRows(book *excelize.File, name string) *storedRows {
	decoder := xml.NewDecoder(bytes.NewReader(sheetXML(book, name)))
	decoder.CharsetReader = book.CharsetReader
	return &storedRows{decoder: decoder}
}

// at gives the cells of a line. Lines must be asked for in rising order.
func (r *storedRows) at(line int) ([]storedCell, error) {
	for r.line < line {
		if err := r.readRow(); err != nil {
			return nil, err
		}
	}
	if r.line > line {
		return nil, nil
	}
	return r.cells, nil
}

func (r *storedRows) readRow() error {
	r.cells = r.cells[:0]
	var text *string
	for column := 0; ; {
		token, err := r.decoder.RawToken()
		if err != nil {
			return io.ErrUnexpectedEOF
		}
		switch token := token.(type) {
		case xml.CharData:
			if text != nil {
				*text += string(token)
			}
		case xml.EndElement:
			if text = nil; token.Name.Local == "row" {
				return nil
			}
		case xml.StartElement:
			switch name, last := token.Name.Local, len(r.cells)-1; {
			case name == "row":
				number, _ := strconv.Atoi(attribute(token, "r"))
				r.line = max(number, r.line+1)
			case name == "c":
				if named, _, err := excelize.CellNameToCoordinates(attribute(token, "r")); err == nil {
					column = named - 1
				}
				style, _ := strconv.Atoi(attribute(token, "s"))
				r.cells, column = append(r.cells, storedCell{column: column, style: style, kind: attribute(token, "t")}), column+1
			case name == "v" && last >= 0:
				text = new("")
				r.cells[last].value = text
			case name == "f" && last >= 0:
				text = new("")
				r.cells[last].formula = text
			}
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}
