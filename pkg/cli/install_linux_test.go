//go:build system

package cli

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// These tests check the behaviour of playwright-go that internal/browser depends on. What they
// fetch comes from their own server, which serves copies of what is already installed.

type installation struct{ driver, browser, node string }

var installed = sync.OnceValues(func() (found installation, err error) {
	output, err := exec.Command("rpa", "install").CombinedOutput()
	said := regexp.MustCompile(`(?m)^driver: .*? in (.*)\nbrowser: .*? at (.*)`).FindStringSubmatch(string(output))
	if err != nil || said == nil {
		return found, fmt.Errorf("rpa install: %s", output)
	}
	found = installation{driver: said[1], browser: said[2], node: filepath.Join(said[1], "core", "node")}
	if !filepath.IsAbs(found.browser) {
		cache, _ := os.UserCacheDir()
		own, _ := filepath.Glob(cmp.Or(os.Getenv("PLAYWRIGHT_BROWSERS_PATH"), cache+"/ms-playwright") + "/chromium_headless_shell-*/*/*headless?shell")
		found.browser = slices.Max(append(own, ""))
	}
	if _, err = os.Stat(found.node); err != nil {
		found.node, err = exec.LookPath("node")
	}
	return found, err
})

// bareProject has nothing on its PATH but a Node.js that logs each start, and fetches from its own site.
func bareProject(t *testing.T) (*testProject, installation) {
	t.Helper()
	w := newTestProject(t, faultPages, nil)
	have, err := installed()
	if err != nil {
		t.Fatal(err)
	}
	w.write("bin/node", fmt.Sprintf("#!/bin/sh\nfor last; do :; done\necho \"$last\" >>%q\nexec %q \"$@\"\n", w.path("node.log"), have.node))
	if err := os.Chmod(w.path("bin/node"), 0o755); err != nil {
		t.Fatal(err)
	}
	w.env = append(w.env, "PATH="+w.path("bin"), "RPA_BROWSER_PATH=", "PLAYWRIGHT_NODEJS_PATH=", "PLAYWRIGHT_BROWSERS_PATH="+w.path("browsers"),
		"PLAYWRIGHT_DOWNLOAD_HOST="+w.site.URL, "PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST=", "PLAYWRIGHT_GO_NPM_REGISTRY="+w.site.URL, "NODE_MIRROR="+w.site.URL,
		"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1")
	return w, have
}

func serveDriver(reply http.ResponseWriter, have installation) {
	zipped, _ := gzip.NewWriterLevel(reply, gzip.NoCompression)
	archive := tar.NewWriter(zipped)
	files := os.DirFS(filepath.Join(have.driver, "core"))
	// A failure here shows as an install that fails.
	_ = fs.WalkDir(files, "package", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(name, ".cache") {
			return err
		}
		content, _ := fs.ReadFile(files, name)
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))})
		_, err = archive.Write(content)
		return err
	})
	_, _ = archive.Close(), zipped.Close()
}

func (w *testProject) expectDrivers(pattern string, want int) []string {
	w.t.Helper()
	found, _ := filepath.Glob(w.path("drivers/" + pattern))
	if len(found) != want {
		w.t.Fatalf("%d match %s, want %d: %v", len(found), pattern, want, found)
	}
	return found
}

func TestSystemTwoFirstUsesAtOnce(t *testing.T) {
	w, have := bareProject(t)
	w.env = append(w.env, "PLAYWRIGHT_DRIVER_PATH="+w.path("drivers"), "RPA_BROWSER_PATH="+have.browser)
	var asked atomic.Int32
	both := make(chan struct{})
	w.site.Handle("*", func(reply http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == 2 {
			close(both)
		}
		select {
		case <-both:
			serveDriver(reply, have)
		case <-r.Context().Done():
		}
	})
	first, second := w.rpa("install"), w.rpa("install")
	first.exits(0, "Fetching the Playwright driver")
	second.exits(0, "Fetching the Playwright driver")
	w.expectDrivers("*", 1)
}

func TestSystemInterruptedInstallRecovers(t *testing.T) {
	w, have := bareProject(t)
	w.env = append(w.env, "PLAYWRIGHT_DRIVER_PATH="+w.path("drivers"), "RPA_BROWSER_PATH="+have.browser)
	var asked atomic.Int32
	w.site.Handle("*", func(_ http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		<-r.Context().Done()
	})
	cutOff := func(signal syscall.Signal, code int) {
		before, install := asked.Load(), w.rpa("install")
		install.waitFor("the download", func() bool { return asked.Load() > before })
		install.signal(signal, true)
		install.exits(code)
	}
	cutOff(syscall.SIGINT, 130)
	w.expectDrivers("*", 0)
	cutOff(syscall.SIGKILL, -1)
	w.expectDrivers("driver-*", 0)
	if longAgo := time.Now().Add(-time.Hour); os.Chtimes(w.expectDrivers("*", 1)[0], longAgo, longAgo) != nil {
		t.Fatal("the abandoned folder could not be aged")
	}

	w.site.Handle("*", http.NotFound)
	w.rpa("install").exits(3, "the Playwright driver could not be installed", "404", "hint:")
	w.expectDrivers("*", 0)
	w.site.Handle("*", func(reply http.ResponseWriter, _ *http.Request) { serveDriver(reply, have) })
	w.rpa("install").exits(0)
}

func TestSystemDriverStartsNodeOnceAndInItsOwnGroup(t *testing.T) {
	w, have := bareProject(t)
	w.write("a.yaml", fmt.Sprintf(waitingFlow, "Wait", clickLogout))
	run := w.rpa("run", "a.yaml", "--browser-path", have.browser).reaches("waiting")
	driver := slices.IndexFunc(run.descendants, func(d descendant) bool { return isDriver(d.commandLine) })
	if group, err := syscall.Getpgid(run.descendants[driver].pid); err != nil || group == run.cmd.Process.Pid {
		t.Errorf("the driver shares rpa's process group (%v)", err)
	}
	run.signal(syscall.SIGINT, true)
	run.exits(130)
	// A driver that came with its own Node.js does not use the one on PATH.
	if starts, _ := os.ReadFile(w.path("node.log")); string(starts) != "run-driver\n" && !strings.HasPrefix(have.node, have.driver) {
		t.Errorf("Node.js was started for %q", starts)
	}

	// With this variable, as on Windows, the launcher has to answer the probe.
	w.env = append(w.env, "PLAYWRIGHT_NODEJS_PATH="+w.path("bin/node"))
	w.rpa("install", "--browser-path", have.browser).exits(0)
	if starts, _ := os.ReadFile(w.path("node.log")); !strings.HasSuffix(string(starts), "--version\nrun-driver\n") {
		t.Errorf("Node.js was started for %q", starts)
	}
}

func TestSystemBrowserIsDownloadedOnlyWhereThereIsNone(t *testing.T) {
	w, have := bareProject(t)
	w.rpa("doctor").exits(3, "no browser was found", "rpa install")
	w.site.Handle("*", func(reply http.ResponseWriter, _ *http.Request) { reply.WriteHeader(http.StatusForbidden) })
	w.rpa("install").exits(3, "could not be downloaded", "403", "apt-get install")

	w.site.Handle("*", func(reply http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(reply)
		defer archive.Close()
		for _, name := range []string{"chrome-headless-shell-linux64/chrome-headless-shell", "chrome-headless-shell-linux-arm64/chrome-headless-shell", "chrome-linux/headless_shell", "ffmpeg-linux"} {
			file, _ := archive.Create(name)
			fmt.Fprintf(file, "#!/bin/sh\nPATH=%q exec %q \"$@\"\n", os.Getenv("PATH"), have.browser)
		}
	})
	w.rpa("install").exits(0, "fetching Playwright's Chromium", "at Playwright's own download")
	w.site.Handle("*", http.NotFound)
	w.rpa("doctor").exits(0, "at Playwright's own download")
}

func TestSystemConnect(t *testing.T) {
	w, have := bareProject(t)
	w.site.Set("/cookie", `<script>hit(document.cookie || "no cookie"); document.cookie = "seen=1"</script>`)
	w.write("a.yaml", "steps:\n  - goto: /cookie\n  - goto: /\n  - "+clickLogout+"\n")
	w.write("server.json", fmt.Sprintf(`{"executablePath": %q, "host": "127.0.0.1"}`, have.browser))
	bare := w.env
	w.env = append(slices.Clone(bare), "PATH="+os.Getenv("PATH"), "TMPDIR="+t.TempDir())
	chrome := w.start(have.browser, "--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update", "--no-first-run",
		"--remote-debugging-port=0", "--user-data-dir="+t.TempDir(), "about:blank")
	server := w.start(have.node, filepath.Join(have.driver, "core/package/cli.js"), "launch-server", "--browser", "chromium", "--config", "server.json")
	w.env = bare

	var want []string
	for _, remote := range []*runningCommand{chrome, server} {
		endpoint := regexp.MustCompile(`ws://(127\.0\.0\.1:\d+)\S*\n`)
		remote.waitFor("its address", func() bool { return endpoint.MatchString(remote.output.String()) })
		remote.findDescendants()
		said := endpoint.FindStringSubmatch(remote.output.String())
		addresses := []string{strings.TrimSpace(said[0])}
		if remote == chrome {
			addresses = append(addresses, "http://"+said[1])
		}
		for _, address := range addresses {
			w.rpa("run", "a.yaml", "--connect", address, "--har", "--trace").exits(0)
			want = append(want, "no cookie", "logout")
			if !w.has("rpa-results/a/network.har") || !w.has("rpa-results/a/trace.zip") {
				t.Errorf("a recording is missing with %s", address)
			}
		}
		if remote.hasEnded() {
			t.Errorf("rpa closed a browser that it did not start:\n%s", &remote.output)
		}
		remote.signalDescendants(syscall.SIGKILL, func(string) bool { return true })
	}
	w.site.ExpectHits(t, want...)

	nobody, stop := flowtest.NewSite()
	defer stop()
	refused := w.rpa("run", "a.yaml", "--connect", nobody.URL+"/?token=hunter2").exits(3, "no browser answered at the --connect address")
	if strings.Contains(refused.output.String(), "hunter2") {
		t.Errorf("the address's token was printed:\n%s", &refused.output)
	}
}
