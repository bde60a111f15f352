package cli

import (
	"regexp"
	"slices"
	"testing"

	"github.com/rpa/rpa/internal/testing/servetest"
)

const serveToken = "the-token-of-the-tests"

// startServer runs rpa serve in a folder, on a free port.
func startServer(t testing.TB, dir string, flags ...string) (*rpaProcess, servetest.Client) {
	t.Helper()
	server := startRPA(t, dir, slices.Concat([]string{"RPA_TOKEN=" + serveToken, "serve", "--listen", "127.0.0.1:0"}, flags)...)
	return server, clientOf(t, server)
}

// clientOf waits until a server has started.
func clientOf(t testing.TB, server *rpaProcess) servetest.Client {
	t.Helper()
	server.untilSaid(t, "with the token")
	return servetest.Client{T: t, URL: regexp.MustCompile(`http://\S+`).FindString(server.said()), Token: serveToken}
}

func TestServePrintsItsTokenOnlyAtTheFirstStart(t *testing.T) {
	t.Parallel()
	dir, command := t.TempDir(), []string{"RPA_TOKEN=", "serve", "--listen", "127.0.0.1:0"}
	first := startRPA(t, dir, command...)
	first.untilSaid(t, "\n")
	link := regexp.MustCompile(`(http://\S+)/\?token=(\w+)\n`).FindStringSubmatch(first.said())
	if link == nil {
		t.Fatalf("no link in %s", first.said())
	}
	servetest.Client{T: t, URL: link[1], Token: link[2]}.Get("/api/v1/flows").Is(200, `{"flows":[]}`)
	startRPA(t, dir, command...).exits(t, 2, "another server is using")
	first.kill()

	second := startRPA(t, dir, command...)
	second.untilSaid(t, "with the token in .rpa")
	servetest.Client{T: t, URL: regexp.MustCompile(`http://\S+`).FindString(second.said()), Token: link[2]}.Get("/").Is(200)
	second.kill()
	startRPA(t, t.TempDir(), append(command, dir)...).exits(t, 2, "would send their rows again")
	for flag, saying := range map[string]string{"--data=": "--data is empty", "--max-queued=0": "count from 1", "--store=s3://a/b": "--temporal"} {
		startRPA(t, dir, append(command, flag)...).exits(t, 2, saying)
	}
}
