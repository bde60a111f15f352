//go:build system && unix

package cli

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/s3test"
)

func (f testQueue) aStoreCarriesFilesBothWays(t *testing.T) {
	env, portal := s3test.Start(t), newCountingPortal(t)
	invoices := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/file" {
			w.Header().Set("Content-Disposition", `attachment; filename="März 1.txt"`)
		}
		_, _ = fmt.Fprint(w, "<!doctype html><a href=/file>Invoice</a>")
	}))
	defer invoices.Close()
	// The input and the output are larger than Temporal takes.
	scan, notes := strings.Repeat("a scanned page\n", 200_000), strings.Repeat("long", 600_000)
	dir := folderWith(t, map[string]string{"scan.txt": scan, "rows.jsonl": `{"notes": "` + notes + `"}`, "send.yaml": `base_url: ` + portal.URL + `
timeout: 60s
data: rows.jsonl
inputs: {notes: {}}
steps:
  - goto: /form
  - upload: {label: Attachment, files: scan.txt}
  - click: "#send"
  - assert: text("p") contains "Got"
  - goto: ` + invoices.URL + `
  - download: a
  - fail: to have a picture
outputs: {notes: "${{ inputs.notes }}"}
`})
	command := []string{"run", "send.yaml", "--store", "s3://" + s3test.Bucket + "/team a/nacht+ü"}
	refused := f.start(t, dir, slices.Concat(env, []string{"AWS_SECRET_ACCESS_KEY=wrong"}, command)...)
	refused.exits(t, 3, "cannot use the store", "403 SignatureDoesNotMatch")

	f.worker(t, t.TempDir(), env...)
	f.start(t, dir, slices.Concat(env, command)...).exits(t, 1, "to have a picture", filepath.Join("rpa-results", "send", "row-1", "001-failure.png"))
	flow := resultsIn(t, dir).Flows[0]
	if want := fmt.Sprintf(" %x", sha256.Sum256([]byte(scan))); portal.counts()[want] != 1 || flow.Outputs["notes"] != notes || flow.Warnings != nil {
		t.Errorf("the upload or the output did not arrive whole: %v, with warnings %q", portal.counts(), flow.Warnings)
	}
	if flow.Worker.Out != "" || !slices.Equal(flow.Files, []string{"send/row-1/files/März 1.txt"}) {
		t.Fatalf("the worker is %+v, and the files are %q", flow.Worker, flow.Files)
	}
	for name, want := range map[string]string{flow.Files[0]: "Invoice", flow.Error.Screenshot: "PNG", flow.Dir + "/events.jsonl": "flow_finished"} {
		if content, err := os.ReadFile(filepath.Join(dir, "rpa-results", name)); !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
	if history := f.histories(t); len(history) > 100_000 || strings.Contains(history, s3test.Secret) || !strings.Contains(history, "stored_inputs") {
		t.Errorf("the history has %d bytes, and must hold no file and no key:\n%.3000s", len(history), history)
	}
	if chunks, err := f.Command(t.Context(), "workflow", "list", "--query", fmt.Sprintf("TaskQueue=%q", f.queue)); err != nil || strings.Contains(string(chunks), "rpa-chunk") {
		t.Errorf("files went through Temporal: %s%v", chunks, err)
	}
}
