package report

import "golang.org/x/sys/windows"

// enableEscapes is needed by the classic console, which starts with escape sequences off.
func enableEscapes(fd uintptr) bool {
	var mode uint32
	console := windows.Handle(fd)
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
