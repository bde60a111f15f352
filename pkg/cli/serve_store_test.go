//go:build system && unix

package cli

import (
	"net/http"
	"slices"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/s3test"
	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/internal/testing/temporaltest"
	"github.com/rpa/rpa/internal/tools/serve/api"
)

func TestSystemAServersStoreBringsPicturesAndFilesFromWorkers(t *testing.T) {
	t.Parallel()
	env, cluster := s3test.Start(t), testQueue{temporaltest.Start(t), "serve"}
	site := flowtest.Serve(t, flowtest.Pages{"/": `<a href=/invoice download="März 1.html">Invoice</a>`, "/invoice": "the invoice"})
	dir := folderWith(t, map[string]string{"get.yaml": `base_url: ` + site.URL + `
timeout: 60s
inputs: {id: {}}
steps:
  - goto: /
  - pause: Fetch ${{ inputs.id }}?
  - download: a
    once: true
  - save_state: login.json
  - if: inputs.id == "lost"
    fail: no receipt
`})
	cluster.worker(t, t.TempDir(), env...)
	server := cluster.start(t, dir, slices.Concat(env, []string{"RPA_TOKEN=" + serveToken, "serve", "--listen", "127.0.0.1:0", "--store", "s3://" + s3test.Bucket})...)
	client := clientOf(t, server)
	id := client.Upload("get.yaml", "rows.csv", "id\nfine\nlost\n").ID()
	downloads := []string{"get/row-1/files/März 1.html", "get/row-2/files/März 1-2.html"}
	files := "/api/v1/runs/" + id + "/files/"
	for range 2 {
		pause := client.Await(id, api.Paused).Pauses[0]
		client.Get(files+pause.Screenshot).Is(http.StatusOK, "PNG")
		client.Act(id, "approve", `{"pause": "`+pause.ID+`"}`).Is(http.StatusOK)
	}
	client.Get(files+client.Await(id, api.InDoubt).Doubts[0].Screenshot).Is(http.StatusOK, "PNG")
	expectDownloads(client, id, downloads...)

	// The files outlast an attempt that does not run their rows.
	client.Act(id, "resume", `{"mark_done": ["2"]}`).Is(http.StatusAccepted)
	client.Await(id, api.Passed)
	expectDownloads(client, id, downloads...)
}

// expectDownloads requires that a run lists these files after its four reports, and no saved login, and that each is a download.
func expectDownloads(client servetest.Client, id string, want ...string) {
	client.T.Helper()
	var listed []string
	for _, file := range client.Run(id).Files[4:] {
		listed = append(listed, file.Path)
		if kind := client.Get("/api/v1/runs/"+id+"/files/"+file.Path).Is(http.StatusOK, "the invoice").Header.Get("Content-Type"); kind != "application/octet-stream" {
			client.T.Errorf("%s is served as %s", file.Path, kind)
		}
	}
	if !slices.Equal(listed, want) {
		client.T.Errorf("the files are %q, want %q", listed, want)
	}
}
