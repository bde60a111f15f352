// Package snapshot compares the page with a committed picture, for the verb compare.
package snapshot

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/base/safefile"
	"github.com/rpa/rpa/internal/browser"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/internal/lang/expr"
	"github.com/rpa/rpa/pkg/result"
)

const updateHint = "if the page is right, run again with --update-snapshots and commit the picture"

// comparison is one compare step as it runs.
type comparison struct {
	*stepenv.Step
	path string
	// committed is the file's content. It and expected are nil where there is no picture to compare with.
	committed []byte
	expected  *image.NRGBA
}

// Compare takes pictures until one matches the committed one, or the step's time is up.
func Compare(ctx context.Context, s *stepenv.Step) error {
	c := comparison{Step: s}
	unusable := c.load()
	if c.path == "" {
		return unusable
	}
	if err := s.Page.Settle(ctx); err != nil {
		return err
	}
	if s.Run.UpdateSnapshots {
		return c.update(ctx)
	}
	var actual []byte
	var mismatch *fault.Error
	_, err := s.Await(ctx, func() (bool, error) {
		picture, err := c.take(ctx)
		if err != nil || bytes.Equal(picture, actual) {
			return false, err
		}
		if actual = picture; unusable != nil {
			return true, nil
		}
		mismatch, err = c.judge(actual)
		return mismatch == nil, err
	})
	switch {
	case err != nil:
		return err
	case actual == nil:
		return browser.ErrPageChanged
	case unusable != nil:
		c.show("actual", actual)
		return unusable
	case mismatch != nil:
		c.showDifference(actual)
		return mismatch.With("expected", c.path).WithHint(updateHint)
	}
	return nil
}

// load sets the path unless the name is at fault, and says why there is no picture.
func (c *comparison) load() (err error) {
	name := strings.ReplaceAll(c.Args.Text("name"), `\`, "/")
	if !filepath.IsLocal(name) || c.Run.Redactor.Text(name) != name {
		return fault.Failed("%q cannot name a picture", name).WithHint("give a plain name that holds no secret, such as cart")
	}
	path := filepath.Join(c.Flow.File.SnapshotDir(), strings.TrimSuffix(name, ".png")+".png")
	if err := c.Run.Limits.CheckRead(path); err != nil {
		return err
	}
	c.path = path
	if c.committed, err = os.ReadFile(c.path); errors.Is(err, fs.ErrNotExist) {
		return fault.Failed("there is no picture to compare with").With("expected", c.path).WithHint(updateHint)
	} else if err != nil {
		return fault.Broken("%s could not be read: %w", c.path, safefile.Cause(err))
	}
	if c.expected, err = decode(c.committed); err != nil {
		return fault.Failed("%s is not a PNG picture", c.path).WithHint("if Git LFS holds it, fetch it; otherwise make it again with --update-snapshots")
	}
	return nil
}

func (c *comparison) take(ctx context.Context) (picture []byte, err error) {
	shot := browser.Shot{FullPage: c.Args.Bool("full_page"), Still: true}
	if c.Args.Has("target") {
		if shot.Of, err = c.One(ctx, c.Args.Target("target").Target, browser.Query{}); err != nil {
			return nil, err
		}
	}
	for _, mask := range stepenv.Get[[]expr.Resolved](c.Args, "mask") {
		shot.Masks = append(shot.Masks, mask.Target)
	}
	return c.Page.Screen.Screenshot(ctx, shot)
}

// judge gives nil for a picture that matches.
func (c *comparison) judge(picture []byte) (mismatch *fault.Error, err error) {
	if bytes.Equal(picture, c.committed) {
		return nil, nil
	}
	actual, err := decode(picture)
	if err != nil {
		return nil, err
	}
	if want, got := c.expected.Rect.Size(), actual.Rect.Size(); want != got {
		return fault.Failed("the picture is %d by %d pixels, and the committed one %d by %d", got.X, got.Y, want.X, want.Y), nil
	}
	if count, _ := difference(c.expected, actual); count > c.Args.Int("max_pixels") {
		return fault.Failed("the picture differs from the committed one in %d pixels, and %d may", count, c.Args.Int("max_pixels")), nil
	}
	return nil, nil
}

// update writes the picture once two in a row are the same. One that still matches is left alone, so that Git sees no change.
func (c *comparison) update(ctx context.Context) error {
	var actual []byte
	still, err := c.Await(ctx, func() (_ bool, err error) {
		before := actual
		if before == nil {
			if before, err = c.take(ctx); err != nil {
				return false, err
			}
		}
		actual, err = c.take(ctx)
		return bytes.Equal(before, actual), err
	})
	if err != nil {
		return err
	}
	if !still {
		return fault.Failed("the picture kept changing for %s", c.Timeout).WithHint("hide what changes with mask")
	}
	if c.expected == nil {
		c.show("actual", actual)
	} else if mismatch, err := c.judge(actual); mismatch == nil {
		return err
	} else {
		c.showDifference(actual)
	}
	if err = os.MkdirAll(filepath.Dir(c.path), 0o755); err == nil {
		err = safefile.WriteBytes(c.path, safefile.Options{}, actual)
	}
	if err != nil {
		return fault.Broken("%s could not be written: %w", c.path, safefile.Cause(err))
	}
	c.Events.Warn("the picture " + c.path + " was written, not compared; look at it before you commit it")
	return nil
}

func (c *comparison) showDifference(picture []byte) {
	c.show("expected", c.committed)
	c.show("actual", picture)
	if actual, err := decode(picture); err == nil {
		_, marked := difference(c.expected, actual)
		c.show("difference", encode(marked))
	}
}

func (c *comparison) show(caption string, picture []byte) {
	c.Events.Show(result.Picture{Path: c.Events.SavePicture(caption, picture), Caption: caption})
}
