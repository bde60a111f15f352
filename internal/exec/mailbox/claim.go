package mailbox

import (
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/rpa/rpa/internal/base/fault"
)

// takenKeyword marks a mail on the server as claimed, for other processes to see.
const takenKeyword imap.Flag = "RpaTaken"

// claim reports whether this flow is the first to take a mail. Between processes, that needs a server
// with CONDSTORE, which sets a flag on the condition that the mail has not changed.
func (c *connection) claim(folder *imap.SelectData, uid imap.UID) (bool, error) {
	id, mark := mailID{folder.UIDValidity, uid}, takenKeyword
	if !slices.Contains(folder.PermanentFlags, imap.FlagWildcard) && !hasFlag(folder.PermanentFlags, mark) {
		mark = imap.FlagSeen
	}
	// A change of some other flag also fails the condition, and is worth another try.
	for range 5 {
		state, err := c.fetch(uid, &imap.FetchOptions{UID: true, Flags: true, ModSeq: folder.HighestModSeq > 0})
		if err != nil || state == nil || c.taken[id] || hasFlag(state.Flags, mark) {
			return false, err
		}
		flags := &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{mark}}
		var changes []*imapclient.FetchMessageBuffer
		traffic, err := c.replies.during(func() (err error) {
			changes, err = c.client.Store(imap.UIDSetNum(uid), flags, &imap.StoreOptions{UnchangedSince: state.ModSeq}).Collect()
			return err
		})
		if isRefusal(err) {
			return false, fault.Broken("the server does not let the mail be marked as taken: %w", err).WithHint("give the user the right to set flags in this folder")
		}
		if err != nil {
			return false, err
		}
		if !strings.Contains(strings.ToUpper(traffic), " [MODIFIED ") {
			c.taken[id] = true
			return !c.cameSecond(changes, mark), nil
		}
	}
	return false, nil
}

// cameSecond covers a gap in Dovecot: of two conditional stores at one moment it accepts both, but tells the second of the
// first one's flag. Other servers may name the flag to the client that set it, so there it means nothing.
func (c *connection) cameSecond(changes []*imapclient.FetchMessageBuffer, mark imap.Flag) bool {
	told := slices.ContainsFunc(changes, func(change *imapclient.FetchMessageBuffer) bool { return hasFlag(change.Flags, mark) })
	if !told || !c.client.Caps().Has(imap.CapID) {
		return false
	}
	server, err := c.client.ID(nil).Wait()
	return err == nil && server.Name == "Dovecot"
}

func hasFlag(flags []imap.Flag, wanted imap.Flag) bool {
	return slices.ContainsFunc(flags, func(flag imap.Flag) bool { return strings.EqualFold(string(flag), string(wanted)) })
}
