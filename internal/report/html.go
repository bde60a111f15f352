package report

import (
	"crypto/sha256"
	"embed"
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
	// SharedStyle is the look that the server's page has too.
	//go:embed page/shared.css
	SharedStyle string
	// SharedScript has the functions that both pages are built from.
	//go:embed page/parts.js
	SharedScript string
	//go:embed page/*.js
	pageScripts embed.FS
)

// scriptOrder ends with the script that starts the page.
var scriptOrder = []string{"types", "parts", "replay", "flow", "search", "list", "report"}

// writeHTML writes one page that holds the run as data and draws only what is looked at.
func writeHTML(w io.Writer, run *result.Run) error {
	var script string
	for _, name := range scriptOrder {
		source, err := pageScripts.ReadFile("page/" + name + ".js")
		if err != nil {
			return err
		}
		// A browser hashes the script with Unix line ends, whatever git has made of them.
		script += strings.ReplaceAll(string(source), "\r\n", "\n")
	}
	hash := sha256.Sum256([]byte(script))
	fill := strings.NewReplacer("{{style}}", SharedStyle+pageStyle, "{{script}}", script, "{{hash}}", base64.StdEncoding.EncodeToString(hash[:]))
	before, after, _ := strings.Cut(pageMarkup, "{{run}}")
	if _, err := fill.WriteString(w, before); err != nil {
		return err
	}
	// The encoder escapes "<", so no page text can end the element that holds the data.
	if err := json.NewEncoder(w).Encode(pageData(run)); err != nil {
		return err
	}
	_, err := fill.WriteString(w, after)
	return err
}

// pageFlow is a flow with what failedSteps says of it.
type pageFlow struct {
	*result.Flow
	FailedStep       int   `json:"failed_step"`
	OtherFailedSteps []int `json:"other_failed_steps,omitempty"`
}

// pageData is the run as page/types.js describes it.
func pageData(run *result.Run) any {
	run = normalized(run)
	flows := make([]pageFlow, len(run.Flows))
	for i := range run.Flows {
		flow := &run.Flows[i]
		for name, value := range flow.Outputs {
			flow.Outputs[name] = valueText(value) // JavaScript would round a long number.
		}
		flows[i].Flow = flow
		flows[i].FailedStep, flows[i].OtherFailedSteps = failedSteps(flow)
	}
	return struct {
		*result.Run
		Flows []pageFlow `json:"flows"`
	}{run, flows}
}
