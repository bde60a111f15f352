//go:build system && unix

package cli

import (
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rpa/rpa/internal/testing/temporaltest"
	"github.com/rpa/rpa/pkg/result"
)

// testQueue is one test's queue on a real server.
type testQueue struct {
	*temporaltest.Server
	queue string
}

func TestSystemCluster(t *testing.T) {
	t.Parallel()
	server := temporaltest.Start(t)
	for name, test := range map[string]func(testQueue, *testing.T){
		"kills":     testQueue.aKilledWorkerAndClientSendNoRowTwice,
		"files":     testQueue.filesGoOutAndHealsComeBackButNoSecret,
		"project":   testQueue.aWorkerGetsTheEnvironmentAndTheDevice,
		"interrupt": testQueue.anInterruptCancels,
		"store":     testQueue.aStoreCarriesFilesBothWays,
		"settings":  testQueue.connectionSettingsAreTemporals,
		"serve":     testQueue.aServersApprovalReachesAWorkerAfterAKill,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(testQueue{server, name}, t)
		})
	}
}

func (f testQueue) start(t *testing.T, dir string, words ...string) *rpaProcess {
	t.Helper()
	return startRPA(t, dir, append(words, "--temporal", f.Address, "--queue", f.queue)...)
}

func (f testQueue) worker(t *testing.T, dir string, env ...string) *rpaProcess {
	t.Helper()
	// A killed worker cannot clear its temporary folder.
	scratch, err := os.MkdirTemp("", "w") // The path of the browser's socket must be short.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	worker := f.start(t, dir, slices.Concat(env, []string{"TMPDIR=" + scratch, "PORTAL_PIN=pin-canary-4711", "worker", "--workers", "2"})...)
	worker.untilSaid(t, "takes jobs")
	return worker
}

func (f testQueue) aKilledWorkerAndClientSendNoRowTwice(t *testing.T) {
	const rows = 200
	portal := newCountingPortal(t)
	dir, first := portal.batchFolder(t, rows), f.worker(t, t.TempDir())

	// The first worker is killed with one row past its once step and one short of it.
	held, killed := make(chan string, 2), make(chan struct{})
	var submitted, opened sync.Once
	portal.change(func() {
		portal.watch = func(r *http.Request) {
			isFirst := false
			if len(portal.counts()) >= 10 && r.URL.Path == "/submit" {
				submitted.Do(func() { isFirst = true })
			} else if len(held) == 1 && r.URL.Path == "/form" {
				opened.Do(func() { isFirst = true })
			}
			if isFirst {
				held <- r.FormValue("reference")
				<-killed
			}
		}
	})
	client := f.start(t, dir, "run", "enter.yaml", "--workers", "4")
	client.until(t, func() bool { return len(held) == 2 })
	f.worker(t, t.TempDir())
	first.kill()
	close(killed)

	client.until(t, func() bool { return len(portal.counts()) >= 120 })
	client.kill()
	f.start(t, dir, "run", "enter.yaml").exits(t, 2, "unfinished batch")
	f.start(t, dir, "run", "enter.yaml", "--workers", "4", "--resume").exits(t, 1, "was lost after it reached its `once` step", "ran again on another worker")
	// A row that the client had noted but not yet sent when it was killed is in doubt as well.
	if inDoubt, sent := portal.checkBatch(t, dir, rows), <-held; !slices.Contains(inDoubt, sent) || len(inDoubt) > 5 {
		t.Errorf("in doubt are %v, want %s", inDoubt, sent)
	}
}

func (f testQueue) filesGoOutAndHealsComeBackButNoSecret(t *testing.T) {
	portal, scan := newCountingPortal(t), strings.Repeat("a scanned page\n", 200_000)
	dir := folderWith(t, map[string]string{
		"rpa.yaml": "base_url: " + portal.URL + "\n", "scans/a.txt": scan, "token.txt": "the-clients-own-token",
		"lib/open.yaml": "steps: [goto: /form]\n",
		"flows/send.yaml": `inputs: {scan: {}, n: {type: number, default: 9007199254740993}}
secrets: {pin: {env: PORTAL_PIN}, token: {file: ../token.txt}}
steps:
  - use: ../lib/open.yaml
  - fill: {label: Reference, value: "${{ secrets.pin }} ${{ secrets.token }}"}
  - upload: {label: Attachment, files: "../scans/${{ inputs.scan }}"}
  - click: "#send"
    timeout: 2s
  - extract: p
    as: answer
outputs: {answer: "${{ vars.answer }}", n: "${{ inputs.n }}"}
`})
	command := []string{"run", "flows/send.yaml", "--input", "scan=a.txt"}
	client := f.start(t, dir, command...)
	client.untilSaid(t, "no worker is on the queue")

	// The worker starts once the files are gone, as it would find them on a shared disk.
	client.until(t, func() bool { return strings.Contains(f.histories(t), "send.yaml") })
	moveAll(t, dir, ".away", "rpa.yaml", "lib", "scans")
	f.worker(t, folderWith(t, map[string]string{"token.txt": "token-canary-0815\n"}))
	client.exits(t, 0, `9007199254740993`)
	moveAll(t, dir, "", "rpa.yaml.away", "lib.away", "scans.away")
	if want := fmt.Sprintf("pin-canary-4711 token-canary-0815 %x", sha256.Sum256([]byte(scan))); portal.counts()[want] != 1 {
		t.Errorf("the portal got %v, want %s", portal.counts(), want)
	}
	flow := resultsIn(t, dir).Flows[0]
	if _, err := os.Stat(filepath.Join(flow.Worker.Out, flow.Dir, "events.jsonl")); err != nil {
		t.Errorf("the result does not lead to the worker's files: %v", err)
	}
	if i := slices.IndexFunc(flow.Steps, func(s result.Step) bool { return s.Verb == "goto" }); flow.Steps[i].File != "lib/open.yaml" {
		t.Errorf("a used step is placed in %q", flow.Steps[i].File)
	}

	portal.change(func() { portal.button = "renamed" })
	f.start(t, dir, append(command, "--fail-on-heal")...).exits(t, 4, "healed")
	f.start(t, dir, append(command, "--frozen")...).exits(t, 0)
	if history := f.histories(t); strings.Contains(history, "canary") || strings.Contains(history, "own-token") || !strings.Contains(history, "Got ") {
		t.Errorf("the history must hold the results and no secret:\n%.3000s", history)
	}
}

func moveAll(t *testing.T, dir, suffix string, names ...string) {
	t.Helper()
	for _, name := range names {
		if err := os.Rename(filepath.Join(dir, name), filepath.Join(dir, strings.TrimSuffix(name, ".away")+suffix)); err != nil {
			t.Fatal(err)
		}
	}
}

var base64Field = regexp.MustCompile(`"(?:data|before|after)": ?"([A-Za-z0-9+/=]+)"`)

func decoded(text string) string {
	return base64Field.ReplaceAllStringFunc(text, func(field string) string {
		plain, _ := base64.StdEncoding.DecodeString(base64Field.FindStringSubmatch(field)[1])
		return decoded(string(plain))
	})
}

// histories is all that the server holds of this queue's workflows of one type, with the payloads decoded.
func (f testQueue) histories(t *testing.T) (all string) {
	t.Helper()
	list, err := f.Command(t.Context(), "workflow", "list", "--query", fmt.Sprintf("TaskQueue=%q AND WorkflowType=%q", f.queue, "rpa.job"))
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range regexp.MustCompile(`rpa-job-\w+`).FindAllString(string(list), -1) {
		history, err := f.Command(t.Context(), "workflow", "show", "--workflow-id", id, "--output", "json")
		if err != nil {
			t.Fatal(err)
		}
		all += decoded(string(history))
	}
	return all
}

func (f testQueue) anInterruptCancels(t *testing.T) {
	portal := newCountingPortal(t)
	dir := folderWith(t, map[string]string{
		"rpa.yaml":    "base_url: " + portal.URL + "\n",
		"slow.yaml":   "steps: [goto: /form, wait: 10m]\nfinally: [goto: /logout]\n",
		"secret.yaml": "secrets: {key: {env: NOT_ON_THE_WORKER}}\nsteps: [goto: /form]\n",
	})
	alone := f.start(t, dir, "run", "slow.yaml")
	alone.until(t, func() bool { return f.histories(t) != "" })
	_ = alone.Process.Signal(os.Interrupt)
	alone.exits(t, 130, "before a worker finished it")

	worker := f.worker(t, t.TempDir())
	f.start(t, dir, "NOT_ON_THE_WORKER=x", "run", "secret.yaml").exits(t, 3, "secret.yaml:1:11: the secret key is missing", "on the worker")
	client := f.start(t, dir, "run", "slow.yaml")
	client.until(t, func() bool { return portal.seen("/form") > 0 })
	_ = client.Process.Signal(os.Interrupt)
	client.exits(t, 130)
	if opened, left := portal.seen("/form"), portal.seen("/logout"); opened != 1 || left != 1 {
		t.Errorf("the flow began %d times and ran its finally %d times, want each once", opened, left)
	}
	_ = worker.Process.Signal(syscall.SIGTERM)
	worker.exits(t, 0, "stopping")
}

func (f testQueue) connectionSettingsAreTemporals(t *testing.T) {
	dir := folderWith(t, map[string]string{"a.yaml": "steps: [log: hello]\n"})
	f.start(t, dir, "TEMPORAL_NAMESPACE=elsewhere", "run", "a.yaml").exits(t, 3, `has no namespace "elsewhere"`)

	secured, authority := tlsProxy(t, f.Address)
	untrusting := startRPA(t, dir, "TEMPORAL_API_KEY=key-canary", "run", "a.yaml", "--temporal", secured)
	if untrusting.exits(t, 3, "certificate"); strings.Contains(untrusting.said(), "canary") {
		t.Errorf("the API key is in the output:\n%s", untrusting.said())
	}
	startRPA(t, dir, "TEMPORAL_TLS_SERVER_CA_CERT_DATA="+authority, "worker", "--temporal", secured, "--queue", f.queue).untilSaid(t, "takes jobs")
	f.start(t, dir, "run", "a.yaml").exits(t, 0)
}

// tlsProxy serves a plain address over TLS, and gives the certificate that a client must trust.
func tlsProxy(t *testing.T, plain string) (address, authority string) {
	t.Helper()
	certified := httptest.NewTLSServer(nil)
	certified.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: certified.TLS.Certificates, NextProtos: []string{"h2"}, MinVersion: tls.VersionTLS12})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	relay := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
			if inner, err := new(net.Dialer).DialContext(t.Context(), "tcp", plain); err == nil {
				go relay(inner, outer)
				go relay(outer, inner)
			}
		}
	}()
	return listener.Addr().String(), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw}))
}
