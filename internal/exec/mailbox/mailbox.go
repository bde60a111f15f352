// Package mailbox waits for new mail over IMAP, and gives each mail to one flow only.
package mailbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/rpa/rpa/internal/base/fault"
)

const (
	maxBytes = 50 << 20
	// clockSlack is how far the server's clock may lag before new mail looks like old mail that was moved into the folder.
	clockSlack = 15 * time.Minute
)

// Account is a folder on an IMAP server, with a password or an OAuth token.
type Account struct{ Address, User, Password, Token string }

// Watch sees the mail that arrived after it began. It belongs to one goroutine.
type Watch struct {
	connection *connection
	began      time.Time
	// first is the number that the next mail would get when the watch began. Searching by date would find older mail too.
	first mailID
}

// Begin logs in and notes where the folder ends. The caller must close the watch.
func Begin(ctx context.Context, account Account) (*Watch, error) {
	address, err := url.Parse(account.Address)
	if err != nil || address.Scheme != "imap" && address.Scheme != "imaps" || address.Hostname() == "" || address.User != nil {
		return nil, fault.Failed("mailbox's imap is not the address of an IMAP server").WithHint("write it as imaps://mail.example.com, without the user")
	}
	w := &Watch{connection: acquire(account, address), began: time.Now()}
	err = w.connection.do(ctx, func(folder *imap.SelectData) error {
		if w.first = (mailID{folder.UIDValidity, folder.UIDNext}); folder.UIDNext == 0 {
			return fault.Broken("%s does not say where its folder ends (UIDNEXT), so new mail cannot be told from old", address.Host)
		}
		return nil
	})
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Close ends the watch.
func (w *Watch) Close() { w.connection.release() }

// search is one wait for a mail.
type search struct {
	*connection
	filter Filter
	began  time.Time
	// next is the first mail that has not been looked at.
	next mailID
	// passedOver counts the new mails that were not taken, by reason.
	passedOver map[string]int
	found      *Mail
}

// Take waits for the earliest new mail that passes the filter and that no other flow has, and claims it.
// It keeps trying while the server cannot be reached.
func (w *Watch) Take(ctx context.Context, filter Filter, limit time.Duration) (*Mail, error) {
	const firstPause, longestPause = 100 * time.Millisecond, 2 * time.Second
	s := &search{connection: w.connection, filter: filter, began: w.began, next: w.first, passedOver: map[string]int{}}
	deadline := time.Now().Add(limit)
	for pause := firstPause; ; pause = min(pause*3/2, longestPause) {
		late := !time.Now().Before(deadline)
		err := s.do(ctx, s.look)
		switch {
		case s.found != nil:
			return s.found, nil
		case err != nil && (late || !errors.Is(err, errUnreachable)):
			return nil, err
		case late:
			return nil, s.noMail(limit)
		}
		select {
		case <-time.After(min(pause, time.Until(deadline))):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// noMail gives only counts, since other mail may hold codes and private matters.
func (s *search) noMail(limit time.Duration) error {
	failure := fault.Failed("no matching mail came in %s", limit).WithHint("only mail that came after the flow began counts; to wait longer, put timeout beside the step")
	for _, reason := range slices.Sorted(maps.Keys(s.passedOver)) {
		failure = failure.With("passed over", fmt.Sprintf("%d %s", s.passedOver[reason], reason))
	}
	return failure
}

func (s *search) look(folder *imap.SelectData) error {
	if folder.UIDValidity != s.next.validity {
		return fault.Broken("the server has renumbered the folder, so new mail cannot be told from old").WithHint("run the flow again")
	}
	if folder.UIDNext <= s.next.uid {
		return nil
	}
	// An open range would always include the folder's last mail, however old.
	unread := imap.UIDSet{{Start: s.next.uid, Stop: folder.UIDNext - 1}}
	heads, err := s.client.Fetch(unread, &imap.FetchOptions{UID: true, Envelope: true, InternalDate: true, RFC822Size: true}).Collect()
	if err != nil {
		return err
	}
	slices.SortFunc(heads, func(a, b *imapclient.FetchMessageBuffer) int { return int(int64(a.UID) - int64(b.UID)) })
	for _, head := range heads {
		if head.UID < s.next.uid || head.Envelope == nil {
			continue
		}
		reason, err := s.consider(folder, head)
		if err != nil || s.found != nil {
			return err
		}
		s.passedOver[reason]++
		s.next.uid = head.UID + 1
	}
	s.next.uid = folder.UIDNext
	return nil
}

// consider sets found, or says why this mail is not the one.
func (s *search) consider(folder *imap.SelectData, head *imapclient.FetchMessageBuffer) (reason string, _ error) {
	if reason := s.filter.rejects(head.Envelope); reason != "" {
		return reason, nil
	}
	if head.InternalDate.Before(s.began.Add(-clockSlack)) {
		return "that the server dates before this flow", nil
	}
	if head.RFC822Size > maxBytes {
		return fmt.Sprintf("larger than the limit of %d MB", maxBytes>>20), nil
	}
	whole := &imap.FetchItemBodySection{Peek: true}
	fetched, err := s.fetch(head.UID, &imap.FetchOptions{UID: true, BodySection: []*imap.FetchItemBodySection{whole}})
	if err != nil || fetched == nil {
		return "deleted meanwhile", err
	}
	mail, parsed := parse(head.Envelope, fetched.FindBodySection(whole))
	switch {
	case !parsed:
		return "malformed", nil
	case !s.filter.findMatch(mail):
		return "without the pattern", nil
	}
	claimed, err := s.claim(folder, head.UID)
	if claimed {
		s.found = mail
	}
	return "already taken by a mail step", err
}

// fetch gives nil for a mail that is gone.
func (c *connection) fetch(uid imap.UID, options *imap.FetchOptions) (*imapclient.FetchMessageBuffer, error) {
	all, err := c.client.Fetch(imap.UIDSetNum(uid), options).Collect()
	if err != nil || len(all) == 0 {
		return nil, err
	}
	return all[0], nil
}
