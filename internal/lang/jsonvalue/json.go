package jsonvalue

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// WriteJSON ends with a line break, and leaves <, > and & readable. With no indent it writes one line.
func WriteJSON(out io.Writer, value any, indent string) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(value)
}

// JSON is a value on one line. What JSON cannot hold, such as NaN, is spelled as Go would.
func JSON(value any) string {
	var out strings.Builder
	if WriteJSON(&out, value, "") != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(out.String(), "\n")
}
