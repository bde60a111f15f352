package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"github.com/rpa/rpa/pkg/result"
)

var (
	//go:embed page/report.html
	pageMarkup string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/parts.js
	partsScript string
	//go:embed page/replay.js
	replayScript string
	//go:embed page/report.js
	reportScript string
)

// writeHTML writes one page that holds the run as data and draws only what is looked at.
func writeHTML(w io.Writer, run *result.Run) error {
	// A browser hashes the script with Unix line ends, whatever git has made of them.
	script := strings.ReplaceAll(partsScript+replayScript+reportScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	fill := strings.NewReplacer("{{style}}", pageStyle, "{{script}}", script, "{{hash}}", base64.StdEncoding.EncodeToString(hash[:]))
	before, after, _ := strings.Cut(pageMarkup, "{{run}}")
	if _, err := fill.WriteString(w, before); err != nil {
		return err
	}
	// The encoder escapes "<", so no page text can end the element that holds the data.
	if err := json.NewEncoder(w).Encode(withOutputsAsText(run)); err != nil {
		return err
	}
	_, err := fill.WriteString(w, after)
	return err
}

// withOutputsAsText keeps the digits of a long number, which JavaScript would round.
func withOutputsAsText(run *result.Run) *result.Run {
	shown := normalized(run)
	for i := range shown.Flows {
		for name, value := range shown.Flows[i].Outputs {
			shown.Flows[i].Outputs[name] = valueText(value)
		}
	}
	return shown
}
