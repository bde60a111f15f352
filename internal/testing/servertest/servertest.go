// Package servertest has what the packages that start real servers for tests share.
package servertest

import (
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Command finds a program on PATH, or else at its place under the checkout's .cache, where the make target installs it.
func Command(t testing.TB, cached, makeTarget string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	for _, name := range []string{filepath.Base(cached), filepath.Join(filepath.Dir(here), "../../../.cache", cached)} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatalf("there is no %s command: run `make %s`", filepath.Base(cached), makeTarget)
	return ""
}

// FreePorts holds each loopback port until all are found, so that they differ.
func FreePorts(t testing.TB, count int) (ports []int) {
	t.Helper()
	for range count {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = listener.Close() }()
		address, _ := listener.Addr().(*net.TCPAddr)
		ports = append(ports, address.Port)
	}
	return ports
}
