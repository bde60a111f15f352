package goal

import (
	"context"
	"fmt"
	"slices"
)

// aftermath is what an action led to besides a change of the page.
type aftermath struct {
	notes     []string
	newTab    bool
	dismissed bool
}

// settle waits for the page after an action, and follows a tab that it opened.
func (w *watch) settle(ctx context.Context) (after aftermath, err error) {
	if err := w.Page.Settle(ctx); err != nil {
		return after, err
	}
	if after.newTab, err = w.fence.NewTab(ctx); err != nil {
		return after, err
	}
	if after.newTab {
		after.notes = append(after.notes, "a new tab opened, and is now shown; going back closes it")
		if err := w.Page.Settle(ctx); err != nil {
			return after, err
		}
	}
	if err := w.check(); err != nil {
		return after, err
	}
	w.noteDialogs(&after)
	saved, err := w.keepDownloads(ctx)
	after.notes = slices.Concat(after.notes, saved, w.Page.TakeNotes())
	return after, err
}

func (w *watch) noteDialogs(after *aftermath) {
	dismissed := w.Page.Dialogs.TakeDismissed()
	for _, dialog := range dismissed {
		after.notes = append(after.notes, fmt.Sprintf("the page opened a dialog (%s), which was dismissed: %q", dialog.Kind, dialog.Message))
		after.dismissed = after.dismissed || dialog.Kind != "alert"
	}
	if message := w.Page.Dialogs.Last(); message != w.lastDialog && len(dismissed) == 0 {
		after.notes = append(after.notes, fmt.Sprintf("the page opened a dialog, which was answered: %q", message))
	}
	w.lastDialog = w.Page.Dialogs.Last()
}

func (w *watch) keepDownloads(ctx context.Context) (notes []string, err error) {
	for ; w.downloads < w.Page.Downloads.Count(); w.downloads++ {
		download, err := w.Page.Downloads.Await(ctx, w.downloads, 0)
		if err != nil {
			return nil, err
		}
		path, err := w.keep(ctx, download)
		if err != nil {
			return nil, halt{err}
		}
		w.Events.Note("saved " + path)
		notes = append(notes, fmt.Sprintf("the file %q was downloaded", download.Name))
	}
	return notes, nil
}
