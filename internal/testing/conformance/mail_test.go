//go:build system && unix

package conformance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/mailtest"
	"github.com/rpa/rpa/pkg/result"
)

const invoiceMail = `From: Portal <no-reply@portal.example>
Subject: Your code
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html

<p>It is 482913. <a href="https://portal.example/confirm">Confirm</a>
--b
Content-Type: text/csv
Content-Disposition: attachment; filename="../../lines.csv"

id,total
007,5
--b--`

func TestSystemAFlowReadsItsMail(t *testing.T) {
	server := mailtest.Start(t)
	site := flowtest.Serve(t, flowtest.Pages{"/": `<input id=code><button onclick="hit(code.value)">Go</button>`})
	site.Handle("/send", func(http.ResponseWriter, *http.Request) {
		if err := server.Deliver("robot", invoiceMail); err != nil {
			t.Error(err)
		}
	})
	if err := server.Deliver("robot", "From: no-reply@portal.example\nSubject: Your code\n\n111111"); err != nil {
		t.Fatal(err)
	}
	p := flowtest.NewProject(t, site)
	p.Options.Dir, p.Env["MAIL"] = p.Dir, mailtest.Password
	p.Write("rpa.yaml", `mailbox: {imap: "`+server.URL+`", user: robot, password: "${{ secrets.mail }}"}`)
	// The mail has come before the used flow begins.
	p.Write("code.yaml", `
secrets: {mail: {env: MAIL}}
steps:
  - mail: {subject: your code, from: portal.example, pattern: '\d{6}', secret: true}
    as: mail
outputs: {mail: "${{ vars.mail }}"}`)
	const flow = `
steps:
  - goto: /
  - request: /send
  - {use: code.yaml, as: got}
  - fill: {selector: input, value: "${{ vars.got.mail.match }}"}
  - click: button
  - {read: "${{ vars.got.mail.attachments[0].path }}", as: lines}
outputs:
  all: ${{ [vars.got.mail.text, vars.got.mail.from, vars.got.mail.links, vars.got.mail.attachments[0].name, vars.lines.rows] }}`
	expectOutputs(t, p.Run(flow).Passes(), `{"all":["It is ***. Confirm","no-reply@portal.example",["https://portal.example/confirm"],"_.._lines.csv",[{"id":"007","total":"5"}]]}`)
	site.ExpectHits(t, "482913")
	if !strings.Contains(p.Read("downloads/_.._lines.csv"), "007") {
		t.Error("the attachment is not in downloads")
	}
	p.Run("secrets: {mail: {env: MAIL}}\nsteps: [{mail: {subject: Your code}, timeout: 200ms}]").Fails("no matching mail came in 200ms")

	p.Env["MAIL"] = "wr0ng-password"
	if outcome := p.Run(flow).Ends(result.Errored, "refused the login of robot"); len(outcome.Steps) > 0 {
		t.Error("steps ran before the mailbox was known to work")
	}
}
