//go:build system && unix

package temporal_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/temporaltest"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/runner"
	"github.com/rpa/rpa/pkg/runner/temporal"
)

type onPause = func(context.Context, result.Pause) (bool, error)

// TestMain is also a worker or a client that a test can kill, as in "test worker ADDRESS QUEUE".
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "worker" && os.Args[1] != "client" {
		flowtest.Main(m)
		return
	}
	server := temporal.Server{Address: os.Args[2], Queue: os.Args[3]}
	r, err := runner.New(runner.Config{})
	if err == nil && os.Args[1] == "worker" {
		err = server.Work(context.Background(), r, temporal.WorkerOptions{Log: func(line string) { fmt.Println(line) }})
	} else if err == nil {
		_, err = r.Run(context.Background(), runner.Request{Paths: []string{"pay.yaml"}, Cluster: server.Cluster(), OnPause: func(ctx context.Context, pause result.Pause) (bool, error) {
			if pause.Message == "Really?" {
				fmt.Println("waiting")
				<-ctx.Done()
			}
			return true, nil
		}})
	}
	fmt.Fprintln(os.Stderr, err)
}

// payment is a flow that asks twice before it pays, and the site that counts its payments.
type payment struct {
	temporal.Server
	dir  string
	paid atomic.Int32
}

func newPayment(t *testing.T, server temporal.Server, timeout string) *payment {
	site := flowtest.Serve(t, flowtest.Pages{"/": `<form method=post action=/pay><button>Pay</button></form>`})
	p, project := &payment{Server: server}, flowtest.NewProject(t, nil)
	site.Handle("/pay", func(http.ResponseWriter, *http.Request) { p.paid.Add(1) })
	project.Write("pay.yaml", fmt.Sprintf(`timeout: 1m
steps:
  - goto: %s
  - pause: {message: "Pay?", timeout: 5m}
  - pause: {message: "Really?", timeout: %s}
  - click: button
    once: true
    until: page.url contains "/pay"
`, site.URL, timeout))
	p.dir = project.Dir
	return p
}

func (p *payment) expect(ctx context.Context, t *testing.T, request runner.Request, want result.Status, saying string) {
	t.Helper()
	request.Dir, request.Paths, request.Cluster = p.dir, []string{"pay.yaml"}, p.Cluster()
	run, err := flowtest.NewRunner(t).Run(ctx, request)
	if err != nil {
		t.Fatal(err)
	}
	flow := run.Flows[0]
	if flow.Status != want || !strings.Contains(fmt.Sprint(flow.Error), saying) {
		t.Errorf("it ended as %s with %v, want %s with %q", flow.Status, flow.Error, want, saying)
	}
	if paid := p.paid.Load(); paid > 1 || (paid == 1) != (want == result.Passed) {
		t.Errorf("it was paid %d times", paid)
	}
}

// spawn starts this program in a role, and waits for its first line.
func (p *payment) spawn(t *testing.T, role string) (kill func()) {
	t.Helper()
	scratch, err := os.MkdirTemp("", "w") // The path of the browser's socket must be short.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(scratch) })
	program, _ := os.Executable()
	process := exec.CommandContext(t.Context(), program, role, p.Address, p.Queue)
	process.Dir, process.Env = p.dir, append(os.Environ(), "TMPDIR="+scratch)
	out, err := process.StdoutPipe()
	if err != nil || process.Start() != nil || !bufio.NewScanner(out).Scan() {
		t.Fatalf("the %s did not start: %v", role, err)
	}
	return func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
}

func work(t *testing.T, server temporal.Server) {
	r, out, stopped := flowtest.NewRunner(t), t.TempDir(), make(chan error)
	go func() { stopped <- server.Work(t.Context(), r, temporal.WorkerOptions{Workers: 8, Out: out}) }()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
}

// second approves the first pause, and leaves the other to answer.
func second(answer onPause) runner.Request {
	return runner.Request{OnPause: func(ctx context.Context, pause result.Pause) (bool, error) {
		if pause.Message == "Pay?" {
			return true, nil
		}
		return answer(ctx, pause)
	}}
}

func TestSystemPausesReachTheClient(t *testing.T) {
	address := temporaltest.Start(t).Address
	server := temporal.Server{Address: address, Queue: "shared"}
	work(t, server)
	for name, test := range map[string]func(*testing.T){
		"approved, with the picture": func(t *testing.T) {
			p, events := newPayment(t, server, "5m"), 0
			request := second(func(_ context.Context, pause result.Pause) (bool, error) {
				picture, err := os.Open(filepath.Join(p.dir, "rpa-results", pause.Screenshot))
				if err == nil {
					defer func() { _ = picture.Close() }()
					_, err = png.Decode(picture)
				}
				return pause.File == filepath.Join(p.dir, "pay.yaml"), err
			})
			request.OnEvent = func(event runner.Event) {
				if event.Pause != nil {
					events++
				}
			}
			if p.expect(t.Context(), t, request, result.Passed, ""); events != 2 {
				t.Errorf("%d events told of the two pauses", events)
			}
		},
		"not approved": func(t *testing.T) {
			newPayment(t, server, "5m").expect(t.Context(), t, runner.Request{}, result.Failed, "nobody is there")
			for saying, err := range map[string]error{"declined": nil, "the approver is away": errors.New("the approver is away")} {
				request := second(func(context.Context, result.Pause) (bool, error) { return err != nil, err })
				newPayment(t, server, "5m").expect(t.Context(), t, request, result.Failed, saying)
			}
		},
		"too late": func(t *testing.T) {
			request := second(func(ctx context.Context, _ result.Pause) (bool, error) { <-ctx.Done(); return true, nil })
			newPayment(t, server, "2s").expect(t.Context(), t, request, result.Failed, "nobody answered in 2s")
		},
		"cancelled": func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			request := second(func(ctx context.Context, _ result.Pause) (bool, error) { cancel(); <-ctx.Done(); return true, nil })
			newPayment(t, server, "5m").expect(ctx, t, request, result.Interrupted, "")
		},
		"the next client gets only the open question": func(t *testing.T) {
			p := newPayment(t, server, "5m")
			p.spawn(t, "client")()
			p.expect(t.Context(), t, runner.Request{Resume: true, OnPause: func(_ context.Context, pause result.Pause) (bool, error) {
				if pause.Message != "Really?" {
					t.Errorf("%q was asked again", pause.Message)
				}
				return false, nil
			}}, result.Failed, "declined")
		},
		"what a lost worker was told does not count on the next": func(t *testing.T) {
			p := newPayment(t, temporal.Server{Address: address, Queue: "lost"}, "5m")
			kill := p.spawn(t, "worker")
			var asked atomic.Int32
			request := second(func(context.Context, result.Pause) (bool, error) {
				if asked.Add(1) > 1 {
					return false, nil
				}
				kill()
				work(t, p.Server)
				return true, nil
			})
			p.expect(t.Context(), t, request, result.Failed, "declined")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}
