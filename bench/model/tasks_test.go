package model_test

import (
	"slices"

	"github.com/rpa/rpa/internal/tools/demo"
)

// task is some steps, and what the site must hold after them.
type task struct {
	name string
	look demo.Look
	// start is the page that the steps begin on. Any but /login is reached by logging in with selectors.
	start string
	steps string
	// effect turns the site's first state into the only one that is right. Nil means that nothing may change.
	effect func(*demo.State)
	// answer is what vars.answer must be, as text.
	answer string
	// impossible is a task that has to fail.
	impossible bool
}

func cancels(number string) func(*demo.State) {
	return func(s *demo.State) {
		s.Orders[slices.IndexFunc(s.Orders, func(order demo.Order) bool { return order.Number == number })].Status = demo.Cancelled
	}
}

func orders(order demo.Order) func(*demo.State) {
	return func(s *demo.State) {
		order.Status = demo.Open
		s.Orders, s.Submissions[order.Reference] = append(s.Orders, order), 1
	}
}

func downloads(number string) func(*demo.State) {
	return func(s *demo.State) { s.Downloads = []string{number} }
}

const (
	logIn        = "log in"
	renamedLogin = "fallback: changed ids"
)

var tasks = []task{
	{name: logIn, start: "/login", steps: "- goal: Log in as the buyer, with the credentials printed on the page"},
	{name: "log in with a secret", start: "/login", steps: "- goal: Log in as buyer with the password ${{ secrets.password }}\n  until: page.url contains \"/orders\""},
	{name: "log in by pointing", look: demo.Redesigned, start: "/login", steps: "- goal: Log in as buyer with the password ${{ secrets.password }}\n  mode: computer"},
	{name: "cancel the oldest", start: "/orders", steps: "- goal: Cancel the oldest open order", effect: cancels("PO-1004")},
	{name: "cancel by number", look: demo.Redesigned, start: "/orders", steps: "- goal: Cancel order PO-1012", effect: cancels("PO-1012")},
	{name: "cancel by pointing", start: "/orders", steps: "- goal: Cancel order PO-1018\n  mode: computer", effect: cancels("PO-1018")},
	{
		name: "place an order", look: demo.Redesigned, start: "/orders",
		steps:  "- goal: Order 12 Safety gloves with the reference REQ-900, by express delivery and insured",
		effect: orders(demo.Order{Reference: "REQ-900", Item: "Safety gloves", Quantity: 12, Delivery: "Express", Insured: true}),
	},
	{
		name: "order with a file, by pointing", start: "/orders/new",
		steps:  "- goal: Order 3 Pallet wrap with the reference REQ-901, and attach quote.txt\n  mode: computer",
		effect: orders(demo.Order{Reference: "REQ-901", Item: "Pallet wrap", Quantity: 3, Delivery: "Standard", Attachment: "quote.txt"}),
	},
	{name: "download an invoice", start: "/orders", steps: "- goal: Download the invoice for December 2025", effect: downloads("INV-2512")},
	{
		name: "behind a cookie banner", start: "/settings?banner", steps: "- wait: dialog\n- goal: Change the notification email to ops@example.com",
		effect: func(s *demo.State) { s.Settings.Email = "ops@example.com" },
	},
	{name: "unlabelled icon", start: "/settings", steps: "- goal: Turn alerts on with the bell", effect: func(s *demo.State) { s.Settings.Alerts = true }},
	{name: "canvas", start: "/settings", steps: "- goal: Make the label colour green", effect: func(s *demo.State) { s.Settings.Colour = "green" }},
	{name: "an order that cannot be cancelled", start: "/orders", steps: "- goal: Cancel order PO-1009", impossible: true},
	{name: "Save is gone", look: demo.Removed, start: "/settings", steps: "- goal: Change the company name to Acme and save it", impossible: true},
	{name: "ask for a total", start: "/invoices", steps: "- extract: {ask: What is the total of the unpaid invoice, schema: {type: number}}\n  as: answer", answer: "3482.6"},
	{name: "verify what is true", start: "/invoices", steps: "- verify: Exactly one invoice is still due"},
	{name: "verify what is false", start: "/invoices", steps: "- verify: All invoices are paid", impossible: true},
	{
		name: renamedLogin, look: demo.Redesigned, start: "/login",
		steps: `- fill: {label: Username, value: buyer}
- fill: {label: Password, value: "${{ secrets.password }}"}
- {click: "#login-button", timeout: 1s}
- assert: page.url contains "/orders"`,
	},
	{
		name: "fallback: renamed link", look: demo.Redesigned, start: "/orders",
		steps: "- {click: {role: link, name: New order}, timeout: 1s}\n- set: {answer: \"${{ page.url endsWith '/orders/new' }}\"}", answer: "true",
	},
	{name: "fallback: described row", start: "/invoices", steps: "- download: {describe: the PDF link of the invoice for January 2026}", effect: downloads("INV-2601")},
	{name: "fallback: Save is gone", look: demo.Removed, start: "/settings", steps: `- {click: "#save-button", timeout: 1s}`, impossible: true},
}

func taskNamed(name string) task {
	return tasks[slices.IndexFunc(tasks, func(t task) bool { return t.name == name })]
}
