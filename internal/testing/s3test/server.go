// Package s3test starts a real S3 server, SeaweedFS, on loopback, for tests.
package s3test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/batch/s3"

	"github.com/rpa/rpa/internal/testing/servertest"
)

// Bucket is the server's one bucket, and Secret its only secret key.
const (
	Bucket = "files"
	Secret = "s3-canary-secret"
)

// Start runs a server until the test ends, and gives the variables that lead to it, as NAME=value. It fails the test where there is no weed command.
func Start(t testing.TB) (env []string) {
	t.Helper()
	dir, command := t.TempDir(), servertest.Command(t, "seaweedfs/bin/weed", "seaweedfs")
	ports := servertest.FreePorts(t, 8)
	args := []string{"server", "-s3", "-dir=" + dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.port.iceberg=0", "-master.telemetry=false",
		"-master.volumeSizeLimitMB=64", "-volume.max=0", "-filer.localSocket=" + filepath.Join(dir, "f"), "-s3.localSocket=" + filepath.Join(dir, "s")}
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%d", part, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", part, ports[2*i+1]))
	}
	env = []string{
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=" + Secret, "AWS_SESSION_TOKEN=", "AWS_REGION=us-east-1",
		fmt.Sprintf("AWS_ENDPOINT_URL_S3=http://127.0.0.1:%d", ports[0]),
	}
	var output bytes.Buffer
	server := exec.CommandContext(t.Context(), command, args...)
	server.Dir, server.Env, server.Stdout, server.Stderr = dir, append(os.Environ(), env...), &output, &output
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(exited)
	}()
	t.Cleanup(func() { <-exited })
	store, err := s3.New("s3://"+Bucket, func(name string) string {
		for _, pair := range env {
			if value, found := strings.CutPrefix(pair, name+"="); found {
				return value
			}
		}
		return ""
	})
	if err != nil {
		t.Fatal(err)
	}
	// SeaweedFS makes a bucket at the first write to it.
	for deadline := time.After(3 * time.Minute); ; {
		if err = store.Check(t.Context(), "ready"); err == nil {
			return env
		}
		select {
		case <-exited:
			t.Fatalf("SeaweedFS exited:\n%s", &output)
		case <-deadline:
			t.Fatalf("SeaweedFS is not ready: %v", err)
		case <-time.After(500 * time.Millisecond):
		}
	}
}
