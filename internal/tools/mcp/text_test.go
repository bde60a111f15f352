package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
)

func TestSplitSteps(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                nil,
		"back":                            {"back"},
		"\n  click: a\r\n  timeout: 1s\n": {"click: a\ntimeout: 1s"},
		"# why\n- back\n\n-   click: a\n    as: b\n-\n  reload": {"back", "click: a\nas: b", "reload"},
		"if: a\nsteps:\n- back\n- reload":                       {"if: a\nsteps:\n- back\n- reload"},
		"- script: |\n    a\n\n    - b\n":                       {"script: |\n  a\n\n  - b"},
	} {
		if got := splitSteps(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestReplaceLines(t *testing.T) {
	const old = "steps:\n  - a:\n    if: x\n\n  # b's\n  - steps:\n      - b\n      - c\nfinally:\n  - d\n"
	for lines, want := range map[string]string{
		"2":     "steps:\n  - new:\n    as: y\n\n  # b's\n  - steps:\n      - b\n      - c\nfinally:\n  - d\n",
		"2 - 6": "steps:\n  # b's\n  - new:\n    as: y\nfinally:\n  - d\n",
		"7":     "steps:\n  - a:\n    if: x\n\n  # b's\n  - steps:\n      - new:\n        as: y\n      - c\nfinally:\n  - d\n",
		"3":     "", "0": "", "7-10": "", "10-11": "", "6-2": "", "two": "",
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			got, _, err := replaceLines(strings.ReplaceAll(old, "\n", ending), lines, []string{"new:\nas: y"})
			if got != strings.ReplaceAll(want, "\n", ending) || (err == nil) != (want != "") {
				t.Errorf("lines %s: got %q, %v", lines, got, err)
			}
		}
	}
}

func TestACommentStaysWithItsVerb(t *testing.T) {
	got, _, err := replaceLines("steps:\n- click: a\n# The proof.\n- assert: b\n", "2-4", []string{"click: c", "click: d", "assert: e"})
	if want := "steps:\n- click: c\n- click: d\n# The proof.\n- assert: e\n"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	s := &server{project: &project{searched: true}, life: t.Context(), turn: make(chan struct{}, 1)}
	if err := s.inTurn(t.Context(), func(context.Context) error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Error(err)
	}
	if err := s.inTurn(t.Context(), func(context.Context) error { return nil }); err != nil {
		t.Error(err)
	}
}

func TestALargePictureIsMadeSmaller(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 2000, 600))
	_, _ = rand.Read(noise.Pix)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, noise); err != nil {
		t.Fatal(err)
	}
	var out reply
	if err := out.show(encoded.Bytes()); err != nil {
		t.Fatal(err)
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(out.picture.Data)); err != nil || size.Width > longestSide || len(out.picture.Data) > largestPicture {
		t.Errorf("got %d bytes, %+v, %v", len(out.picture.Data), size, err)
	}
}
