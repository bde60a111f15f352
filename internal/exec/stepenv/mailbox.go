package stepenv

import (
	"context"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/mailbox"
	"github.com/rpa/rpa/pkg/spec"
)

// WatchMailbox gives the run's watch on this flow's mailbox, and begins it if need be.
func (f *Flow) WatchMailbox(ctx context.Context) (*mailbox.Watch, error) {
	if f.File.Mailbox == nil {
		return nil, fault.Failed("mail needs a flow that has a mailbox and a mail step of its own")
	}
	args, err := Resolve(ctx, f.Eval, f.File.Mailbox, spec.MailboxFields())
	if err != nil {
		return nil, err
	}
	account := mailbox.Account{Address: args.Text("imap"), User: args.Text("user"), Password: args.Text("password"), Token: args.Text("token")}
	if err := f.Run.Limits.CheckAddress(account.Address); err != nil {
		return nil, place(f.File.Mailbox, err)
	}
	if watch := f.Run.watches[account]; watch != nil {
		return watch, nil
	}
	f.Run.Redactor.Add(account.Password + account.Token)
	watch, err := mailbox.Begin(ctx, account)
	if err != nil {
		return nil, place(f.File.Mailbox, err)
	}
	if f.Run.watches == nil {
		f.Run.watches = map[mailbox.Account]*mailbox.Watch{}
	}
	f.Run.watches[account] = watch
	return watch, nil
}

// CloseMailboxes ends the run's watches.
func (r *Run) CloseMailboxes() {
	for _, watch := range r.watches {
		watch.Close()
	}
	r.watches = nil
}
