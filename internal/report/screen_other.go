//go:build !windows

package report

func enableEscapes(uintptr) bool { return true }
