//go:build system && unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// TestMain has put this package's own rpa on PATH.

func TestSystemMCPWithTheTypeScriptSDK(t *testing.T) {
	const installed = "../../.cache/mcp-sdk"
	if _, err := os.Stat(installed); err != nil {
		t.Fatal("run make mcp-sdk: ", err)
	}
	site := flowtest.Serve(t, flowtest.Pages{
		"/login":  `<label>Password <input id=pw type=password></label><button onclick="if (pw.value == 'open-sesame') location = '/orders'">Log in</button>`,
		"/orders": "<h1>Orders</h1>",
	})
	dir := t.TempDir()
	t.Setenv("PASSWORD", "open-sesame")
	for _, command := range [][]string{
		{"node", "testdata/mcp-client.mjs", installed, site.URL, "rpa", "mcp", dir, "--allow-origin", site.URL, "--allow-secret", "PASSWORD"},
		{"rpa", "run", "--frozen", "--out", t.TempDir(), dir},
	} {
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command[0], err, output)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "flows", "login.yaml.lock")); err != nil {
		t.Error(err)
	}
}

// parents gives the parent of each process that has not ended.
func parents(t *testing.T) map[int]int {
	listing, err := exec.Command("ps", "-A", "-o", "pid=,ppid=,stat=").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[int]int{}
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); !strings.HasPrefix(fields[2], "Z") {
			pid, _ := strconv.Atoi(fields[0])
			all[pid], _ = strconv.Atoi(fields[1])
		}
	}
	return all
}

func TestSystemNoBrowserOutlivesTheMCPClient(t *testing.T) {
	for _, ending := range []string{"input closed", "interrupted, then killed", "killed"} {
		t.Run(ending, func(t *testing.T) {
			site, dir := flowtest.Serve(t, flowtest.Pages{"/": "<h1>Home</h1>", "/busy": "<script>hit('busy')</script>"}), t.TempDir()
			server := exec.Command("rpa", "mcp", dir, "--allow-origin", site.URL)
			input, _ := server.StdinPipe()
			output, _ := server.StdoutPipe()
			if err := server.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _, _ = server.Process.Kill(), server.Wait() }()
			session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: output, Writer: input}, nil)
			if err != nil {
				t.Fatal(err)
			}
			call := func(tool string, arguments map[string]any) {
				_, _ = session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
			}
			await := func(what string, holds func() bool) {
				for deadline := time.Now().Add(40 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
					if time.Now().After(deadline) {
						t.Fatal("waited in vain until ", what)
					}
				}
			}
			// One page is idle, and a run waits, with a finally that would wait again.
			call("open", map[string]any{"url": "/"})
			call("save", map[string]any{"flow": "slow.yaml", "yaml": "steps: [{goto: '" + site.URL + "/busy'}, {wait: 5m}]\nfinally: [{wait: 5m}]"})
			go call("run", map[string]any{"flow": "slow.yaml"})
			await("the run has begun", func() bool { return len(site.Hits()) > 0 })
			family, all := []int{server.Process.Pid}, parents(t)
			for i := 0; i < len(family); i++ {
				for pid, parent := range all {
					if parent == family[i] {
						family = append(family, pid)
					}
				}
			}
			if len(family) < 3 {
				t.Fatalf("the server, its driver and its browser are only %v", family)
			}

			switch ending {
			case "input closed":
				_ = input.Close()
			case "interrupted, then killed":
				_ = server.Process.Signal(syscall.SIGINT)
				time.Sleep(500 * time.Millisecond) // As Claude Code does.
				fallthrough
			default:
				_ = server.Process.Kill()
			}
			await("all of its processes have ended", func() bool {
				alive := parents(t)
				return !slices.ContainsFunc(family, func(pid int) bool { _, is := alive[pid]; return is })
			})
		})
	}
}
