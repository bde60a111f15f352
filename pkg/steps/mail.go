package steps

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/mailbox"
	"github.com/rpa/rpa/internal/exec/outfile"
	"github.com/rpa/rpa/internal/exec/stepenv"
	"github.com/rpa/rpa/pkg/spec"
)

// leastMailTimeout is for steps with no timeout of their own, as mail is slower than a page.
const leastMailTimeout = time.Minute

func mailVerb() Verb {
	return Verb{
		Def: spec.VerbDef{
			Name: "mail",
			Summary: "Wait for a mail in the flow's `mailbox`, for a minute or the `timeout` beside the step. " +
				"Only mail that came after the flow began counts, and each mail goes to one step only.",
			Example:     "mail: {subject: Your code, pattern: '\\d{6}'}\nas: mail",
			Result:      "`{subject, from, text, links, match, attachments}`; each attachment is saved in `downloads/`, and is `{path, name, size, sha256}`",
			Replaceable: true,
			UsesMailbox: true,
			Fields: []spec.Field{
				{Name: "subject", Doc: "Words that the subject holds, in any letter case. A number counts only whole.", Example: "Your code"},
				{Name: "from", Doc: "The sender's address or domain, or a part of their name.", Example: "no-reply@example.com"},
				{Name: "to", Doc: "The same for a recipient in To or Cc.", Example: "robot+17@example.com"},
				{
					Name: "pattern", Format: spec.FormatPattern, Example: `'\d{6}'`,
					Doc: "A regular expression that the text, the subject or a link must match. `match` is its first group, or the whole match.",
				},
				{Name: "secret", Type: spec.TypeBoolean, Needs: "pattern", Doc: "Hide `match` in every output, as a secret is.", Example: "true"},
			},
		},
		Run: builtin(runMail),
	}
}

func runMail(ctx context.Context, s *stepenv.Step) (any, error) {
	filter, err := mailFilter(s.Args)
	if err != nil {
		return nil, err
	}
	watch, err := s.Flow.WatchMailbox(ctx)
	if err != nil {
		return nil, err
	}
	limit := s.Timeout
	if !s.OwnTimeout {
		limit = max(limit, leastMailTimeout)
	}
	mail, err := watch.Take(ctx, filter, limit)
	if err != nil {
		return nil, err
	}
	var match any
	if filter.Pattern != nil {
		match = mail.Match
	}
	if s.Args.Bool("secret") {
		s.Eval.OnSecret(mail.Match, time.Time{})
	}
	// The subject is left out, since it may hold the code.
	s.Events.Note("took a mail from " + mail.From)
	attachments := []any{}
	for _, attachment := range mail.Attachments {
		saved, err := keepAttachment(s.Run, attachment)
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, saved)
	}
	return map[string]any{
		"subject": mail.Subject, "from": mail.From, "text": mail.Text, "links": append([]string{}, mail.Links...), "match": match, "attachments": attachments,
	}, nil
}

func mailFilter(args stepenv.Args) (filter mailbox.Filter, err error) {
	for _, name := range []string{"subject", "from", "to", "pattern"} {
		// An empty cell of a table must not widen the filter to every mail.
		if args.Has(name) && args.Text(name) == "" {
			return filter, fault.Failed("mail's %s is empty", name).WithHint("give it a value, or leave the key out")
		}
	}
	filter = mailbox.Filter{Subject: args.Text("subject"), From: args.Text("from"), To: args.Text("to")}
	if args.Has("pattern") {
		if filter.Pattern, err = regexp.Compile(args.Text("pattern")); err != nil {
			return filter, fault.Failed("pattern is not a regular expression: %w", err)
		}
	}
	return filter, nil
}

func keepAttachment(run *stepenv.Run, attachment mailbox.Attachment) (any, error) {
	path, err := run.Claim(filepath.Join(run.InDir(downloadsFolder), outfile.SafeName(attachment.Name)))
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(path, attachment.Content, 0o644); err != nil {
		return nil, outfile.Explain(path, err)
	}
	run.Made[path] = true
	run.Events.Note("saved " + path)
	return describeFile(path)
}
