package spec

import "cmp"

// Receiver is one entry of notify. Its address is secret, so the flow names only the variable that holds it.
type Receiver struct {
	// On has any of failure, heal, pause and always.
	On []string
	// Service is webhook, slack or teams.
	Service string
	Env     string
	// SecretEnv names the variable with a webhook's signing key, or is empty.
	SecretEnv string
}

// MailboxFields are the keys of [Flow.Mailbox].
func MailboxFields() []Field {
	return []Field{
		{
			Name: "imap", Required: true, Format: formatIMAP, Example: `"imaps://mail.example.com"`,
			Doc: "The server: `imaps://` for TLS, or `imap://` for STARTTLS. A path names a folder other than the inbox.",
		},
		{Name: "user", Required: true, Doc: "The name to log in with.", Example: "robot@example.com"},
		{Name: "password", Doc: "The password. Take it from a secret.", Example: `"${{ secrets.mail }}"`},
		{Name: "token", Doc: "An OAuth access token, in place of a password. Take it from a secret.", Example: `"${{ secrets.mail }}"`},
	}
}

func mailboxField() Field {
	return Field{
		Name: "mailbox", Type: TypeObject, Fields: MailboxFields(), oneOf: []string{"password", "token"},
		Doc: "Where `mail` steps look.", Example: `{imap: "imaps://mail.example.com", user: robot, password: "${{ secrets.mail }}"}`,
	}
}

var services = []string{"webhook", "slack", "teams"}

func notifyField() Field {
	variable := func(name, doc, example string) Field {
		return Field{Name: name, Type: TypeObject, Doc: doc, Example: "{env: " + example + "}", Fields: []Field{
			{Name: "env", Required: true, Literal: true, Format: formatEnv, Doc: "The environment variable that holds it.", Example: example},
		}}
	}
	key := variable("secret", "The key that signs a webhook's messages. By default it is in `RPA_WEBHOOK_SECRET`.", "ALERT_KEY")
	key.Needs = "webhook"
	return Field{
		Name: "notify", Type: typeObjectList, oneOf: services, Example: "[{on: failure, slack: {env: SLACK_WEBHOOK_URL}}]",
		Doc: "Who is told about a run, in one message for all of its flows and rows. A flow's list replaces the project's.",
		Fields: []Field{
			{
				Name: "on", Type: TypeTextList, Literal: true, Choices: []string{"failure", "heal", "pause", "always"}, Default: "failure", Example: "[failure, pause]",
				Doc: "When to send: at the end of a run that failed, that healed a step, or of any run; or when a flow pauses.",
			},
			variable("webhook", "The address of a webhook, which gets JSON.", "ALERT_URL"),
			variable("slack", "The address of a Slack incoming webhook.", "SLACK_WEBHOOK_URL"),
			variable("teams", "The address of a Teams workflow that posts webhook requests.", "TEAMS_WEBHOOK_URL"),
			key,
		},
	}
}

// backOffice sets the flow's mailbox and receivers, from its own keys or else the project's.
func (r *reader) backOffice(flow *Flow, top *Value, project *project) {
	for _, entry := range cmp.Or(top.Get("notify"), project.top.Get("notify"), &Value{}).Items {
		receiver := Receiver{On: texts(entry.Get("on")), SecretEnv: entry.Get("secret").text("env")}
		if len(receiver.On) == 0 {
			receiver.On = []string{"failure"}
		}
		for _, service := range services {
			if address := entry.Get(service); address != nil {
				receiver.Service, receiver.Env = service, address.text("env")
			}
		}
		flow.Notify = append(flow.Notify, receiver)
	}
	// Only a flow that reads mail gets the mailbox, so that others need neither its secrets nor its server.
	flow.Walk(func(step *Step) {
		if !r.grammar.verbs[step.Verb].UsesMailbox || flow.Mailbox != nil {
			return
		}
		if flow.Mailbox = top.Get("mailbox"); flow.Mailbox == nil {
			flow.Mailbox, r.early = project.top.Get("mailbox"), true
			r.expectInherited(flow.Mailbox)
			r.early = false
		}
		if flow.Mailbox == nil && !top.reported && len(project.diagnostics) == 0 {
			r.report(step.Pos, step.Verb+" needs a mailbox", "add it to this flow or to rpa.yaml, as in mailbox: "+mailboxField().Example)
		}
	})
}
