package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rpa/rpa/internal/healing/fingerprint"
)

// A capture is what the page scripts said about the pages of one app. The scorer needs nothing else.
type capture struct {
	// Controls holds each distinct control once, without its position. The many lists of one page differ in little else.
	Controls []fingerprint.Control    `json:"controls"`
	Cases    map[string]*capturedCase `json:"cases"`

	indexes map[string]int
}

type capturedCase struct {
	Old fingerprint.Description `json:"old"`
	// New and Removed are the new page's controls, with and without those that do the job.
	New     []placed `json:"new"`
	Removed []placed `json:"removed,omitempty"`
	// Right are the indexes in New of those that do the job.
	Right []int `json:"right"`
}

// placed is an index in capture.Controls, and the x and y of that control.
type placed [3]int

func (c *capture) pack(controls []fingerprint.Control) []placed {
	list := make([]placed, len(controls))
	for i, control := range controls {
		x, y := control.X, control.Y
		control.ID, control.X, control.Y = 0, 0, 0
		key := fmt.Sprintf("%#v", control)
		if _, known := c.indexes[key]; !known {
			c.indexes[key] = len(c.Controls)
			c.Controls = append(c.Controls, control)
		}
		list[i] = placed{c.indexes[key], x, y}
	}
	return list
}

func (c *capture) unpack(list []placed) []fingerprint.Control {
	controls := make([]fingerprint.Control, len(list))
	for i, p := range list {
		controls[i] = c.Controls[p[0]]
		controls[i].X, controls[i].Y = p[1], p[2]
	}
	return controls
}

// A releasedCase is the fingerprint that version 1 of the lock file held for a case, and whether that release healed it.
// Today's code cannot make these again.
type releasedCase struct {
	Fingerprint string `json:"fingerprint"`
	Healed      bool   `json:"healed"`
}

const storedSuffix = ".json.gz"

func readStored(dir, name string, into any) error {
	packed, err := os.ReadFile(filepath.Join(dir, name+storedSuffix))
	if err != nil {
		return err
	}
	text, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(text).Decode(into)
	}
	if err != nil {
		return fmt.Errorf("read the stored %s: %w", name, err)
	}
	return nil
}

func writeStored(dir, name string, value any) error {
	var packed bytes.Buffer
	text := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(text).Encode(value), text.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name+storedSuffix), packed.Bytes(), 0o600)
}

func readCaptures(dir string, pairs []pagePair) (map[string]*capture, error) {
	captures := map[string]*capture{}
	for _, p := range pairs {
		if captures[p.app.name] == nil {
			captures[p.app.name] = &capture{}
			if err := readStored(dir, p.app.name, captures[p.app.name]); err != nil {
				return nil, err
			}
		}
	}
	return captures, nil
}
