package vision_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/base/fault"
	gemini "github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/vision"
)

// page is a 1440x900 viewport with the marker around (360, 675), in a picture of a tenth that size.
func page() vision.View {
	picture := image.NewRGBA(image.Rect(0, 0, 144, 90))
	draw.Draw(picture, image.Rect(32, 65, 40, 70), image.NewUniform(color.RGBA{G: 0xfe, B: 0x7f, A: 0xff}), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		panic(err)
	}
	return vision.View{PNG: encoded.Bytes(), URL: "http://shop.test/cart", Width: 1440, Height: 900}
}

func modelFor(t *testing.T, options vision.Options, replies ...gemini.Reply) (*vision.Model, *gemini.Server) {
	t.Helper()
	server := gemini.New(t, replies...)
	return vision.NewClient(server.Getenv, 0).Model(options), server
}

func verify(t *testing.T, model *vision.Model) error {
	t.Helper()
	_, err := model.Verify(t.Context(), "The cart is empty", page())
	return err
}

// wantFault checks whom an error blames, and that the user will read these words.
func wantFault(t *testing.T, err error, blame fault.Blame, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", words)
	}
	failure := fault.From(err)
	if failure.Blame != blame {
		t.Errorf("%q blames %d, want %d", err, failure.Blame, blame)
	}
	wantText(t, fmt.Sprint(failure.Failure()), words...)
}

func wantText(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func wantRequests(t *testing.T, server *gemini.Server, count int) {
	t.Helper()
	if got := len(server.Requests()); got != count {
		t.Errorf("the service had %d requests, want %d", got, count)
	}
}
