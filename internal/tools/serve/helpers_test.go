package serve

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/servetest"
	"github.com/rpa/rpa/pkg/steps"
)

func TestMain(m *testing.M) { flowtest.Main(m) }

// testServer is a server in this process, which a test can stop and start again.
type testServer struct {
	servetest.Client
	options Options
	env     map[string]string
	log     bytes.Buffer
	stop    func()
}

// newServer does not start the server. With no workers it needs no browser, and its runs stay queued.
func newServer(t *testing.T, workers int, files map[string]string) *testServer {
	t.Parallel()
	s := &testServer{env: map[string]string{}}
	dir := t.TempDir()
	s.T, s.options = t, Options{
		Dir: dir, Data: filepath.Join(dir, "data"), Listen: "127.0.0.1:0", Workers: workers, MaxQueued: 20, Verbs: steps.Defs(steps.Builtins()), Log: &s.log,
	}
	s.options.Request.Getenv = func(name string) string { return s.env[name] }
	if workers > 0 {
		s.options.Runner = flowtest.NewRunner(t)
	}
	s.write("rpa.yaml", "timeout: 60s\n")
	for name, content := range files {
		s.write(name, content)
	}
	return s
}

func (s *testServer) start() *testServer {
	s.T.Helper()
	server, err := Open(s.options)
	if err != nil {
		s.T.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	s.URL, s.Token = "http://"+server.listener.Addr().String(), server.Token
	s.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			s.T.Error(err)
		}
	})
	s.T.Cleanup(s.stop)
	return s
}

func (s *testServer) write(name, content string) {
	s.T.Helper()
	path := filepath.Join(s.options.Dir, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
		s.T.Fatal(err)
	}
}

// showsNoCanary stops the server, and looks for the tests' secret in its log and in every file of its data folder.
func (s *testServer) showsNoCanary() {
	const text = "canary"
	s.T.Helper()
	s.stop()
	if bytes.Contains(s.log.Bytes(), []byte(text)) {
		s.T.Errorf("the log shows %q", text)
	}
	err := filepath.WalkDir(s.options.Data, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
			s.T.Errorf("%s holds %q", path, text)
		}
		return err
	})
	if err != nil {
		s.T.Fatal(err)
	}
}
