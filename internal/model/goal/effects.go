package goal

import (
	"context"
	"fmt"
	"slices"
)

// sideEffects are the dialogs, downloads and tabs that an action led to.
type sideEffects struct {
	notes     []string
	newTab    bool
	dismissed bool
}

// settle waits for the page after an action, and follows a tab that it opened.
func (w *originWatch) settle(ctx context.Context) (after sideEffects, err error) {
	if err := w.page.Settle(ctx); err != nil {
		return after, err
	}
	if after.newTab, err = w.guard.NewTab(ctx); err != nil {
		return after, err
	}
	if after.newTab {
		after.notes = append(after.notes, "a new tab opened, and is now shown; going back closes it")
		if err := w.page.Settle(ctx); err != nil {
			return after, err
		}
	}
	if err := w.check(); err != nil {
		return after, err
	}
	w.noteDialogs(&after)
	saved, err := w.keepDownloads(ctx)
	after.notes = slices.Concat(after.notes, saved, w.page.TakeNotes())
	return after, err
}

func (w *originWatch) noteDialogs(after *sideEffects) {
	dismissed := w.page.Dialogs.TakeDismissed()
	for _, dialog := range dismissed {
		after.notes = append(after.notes, fmt.Sprintf("the page opened a dialog (%s), which was dismissed: %q", dialog.Kind, dialog.Message))
		after.dismissed = after.dismissed || dialog.Kind != "alert"
	}
	if message := w.page.Dialogs.Last(); message != w.lastDialog && len(dismissed) == 0 {
		after.notes = append(after.notes, fmt.Sprintf("the page opened a dialog, which was answered: %q", message))
	}
	w.lastDialog = w.page.Dialogs.Last()
}

func (w *originWatch) keepDownloads(ctx context.Context) (notes []string, err error) {
	for ; w.downloads < w.page.Downloads.Count(); w.downloads++ {
		download, err := w.page.Downloads.Await(ctx, w.downloads, 0)
		if err != nil {
			return nil, err
		}
		path, err := w.keep(ctx, download)
		if err != nil {
			return nil, fatal{err}
		}
		w.step.Events.Note("saved " + path)
		notes = append(notes, fmt.Sprintf("the file %q was downloaded", download.Name))
	}
	return notes, nil
}
