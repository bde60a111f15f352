package browser_test

import (
	"bytes"
	"testing"

	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/testing/flowtest"
)

// The quick encoder shows that launcher.js has amended the driver. After an upgrade its amendments must be read against the new source.
func TestPicturesComeFromTheQuickEncoder(t *testing.T) {
	flowtest.NeedsBrowser(t)
	page, err := flowtest.Host.NewSession(t.Context(), browser.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	defer page.Close()
	picture, err := page.Screen.Screenshot(t.Context(), browser.Shot{})
	if err != nil {
		t.Fatal(err)
	}
	// The top two bits of a zlib stream's second byte tell the effort, and 0 is the least.
	if _, stream, _ := bytes.Cut(picture, []byte("IDAT")); stream[1]>>6 != 0 {
		t.Errorf("the picture's stream begins with %x", stream[:2])
	}
}
