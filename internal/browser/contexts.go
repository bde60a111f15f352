package browser

import "context"

// Contexts counts the browser's open contexts, so that a leak can be seen. Like Ready, it starts the browser.
func (h *Host) Contexts(ctx context.Context) (int, error) {
	process := h.acquire(0)
	defer h.release(process)
	if err := process.Wait(ctx); err != nil {
		return 0, err
	}
	return len(process.Browser.Contexts()), nil
}
