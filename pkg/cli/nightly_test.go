//go:build system && unix

package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/rpa/rpa/internal/testing/mailtest"
	"github.com/rpa/rpa/pkg/result"
)

// nightShift runs examples/nightly, always with the command from its README.
type nightShift struct {
	t      *testing.T
	dir    string
	portal *invoicePortal
	// inDoubt are the invoices that the latest whole run listed so.
	inDoubt []string
}

func TestSystemThreeNights(t *testing.T) {
	t.Parallel()
	mail, chance := mailtest.Start(t), rand.New(rand.NewPCG(3, 18))
	n := &nightShift{t: t, dir: t.TempDir(), portal: newInvoicePortal(t, mail)}
	n.must(os.CopyFS(n.dir, os.DirFS("../../examples/nightly")))
	n.must(os.WriteFile(filepath.Join(n.dir, "night.env"), fmt.Appendf(nil,
		"PORTAL_PASSWORD=portal-canary\nMAIL_SERVER=%s\nMAIL_PASSWORD=%s\nALERT_URL=%s/alerts\nRPA_WEBHOOK_SECRET=key\nRPA_BASE_URL=%[3]s\n",
		mail.URL, mailtest.Password, n.portal.URL), 0o600))

	// The first night is killed after a booking and before its answer, and the site refuses one invoice.
	first := n.start()
	n.portal.with(func() { n.portal.closedAccount, n.portal.afterBooking = "0815", first.kill })
	if first.code() != -1 {
		t.Fatalf("the first night ended by itself:\n%s", first.said())
	}
	n.portal.with(func() { n.portal.afterBooking = nil })
	n.finish(4, "0003")
	if n.inDoubt == nil {
		t.Error("the invoice whose answer never came is not in doubt")
	}
	n.portal.with(func() { n.portal.closedAccount = "" })

	for _, rows := range []int{10, 16} {
		n.growTable(rows)
		run, before, more := n.start(), len(n.portal.booked()), 1+chance.IntN(2)
		run.until(t, func() bool { return len(n.portal.booked()) >= before+more })
		time.Sleep(time.Duration(chance.IntN(600)) * time.Millisecond)
		run.kill()
		n.finish(rows, "")
	}
	t.Logf("%d logins, %d expired sessions, in doubt: %v", n.portal.logins, n.portal.expiry, n.inDoubt)
	if n.portal.expiry == 0 {
		t.Error("no session expired")
	}
	n.settle(16)
}

func (n *nightShift) must(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

func (n *nightShift) start(more ...string) *rpaProcess {
	return startRPA(n.t, n.dir, append(strings.Fields("run book-invoices.yaml --ledger ledger --workers 2 --env-file night.env"), more...)...)
}

// growTable puts the new invoices first, so that every old one changes its place.
func (n *nightShift) growTable(rows int) {
	table := []byte("invoice,account\n")
	for i := rows; i > 0; i-- {
		table = fmt.Appendf(table, "%04d,%s\n", i, map[bool]string{false: "0440", true: "0815"}[i == 3])
	}
	n.must(os.WriteFile(filepath.Join(n.dir, "invoices.csv"), table, 0o600))
}

// finish runs a night to its end. Each invoice is then booked once and in the workbook, or refused, or listed as in doubt.
func (n *nightShift) finish(rows int, refused string) {
	n.t.Helper()
	n.portal.with(func() { n.portal.alerts = nil })
	run, earlier := n.start(), n.inDoubt
	run.exits(n.t, 1)
	flows, booked, listed := resultsIn(n.t, n.dir).Flows, n.portal.booked(), n.workbook()
	if len(flows) != rows || len(n.portal.alerts) != 1 || strings.Contains(run.said()+fmt.Sprint(n.portal.alerts), "canary") {
		n.t.Fatalf("%d rows and the alerts %q:\n%s", len(flows), n.portal.alerts, run.said())
	}
	n.inDoubt = nil
	_, doubts, _ := strings.Cut(run.said(), "In doubt:")
	for _, flow := range flows {
		switch key := *flow.Key; {
		case len(booked[key]) > 1 || len(listed[key]) > len(booked[key]):
			n.t.Errorf("%s was booked as %v and listed as %v", key, booked[key], listed[key])
		case flow.Status == result.InDoubt:
			if n.inDoubt = append(n.inDoubt, key); !strings.Contains(doubts, "("+key+")") || !strings.Contains(n.portal.alerts[0], `"`+key+`"`) {
				n.t.Errorf("the output or the alert does not list %s:\n%s\n%s", key, run.said(), n.portal.alerts)
			}
		case slices.Contains(earlier, key):
			n.t.Errorf("%s was in doubt, and is now %s", key, flow.Status)
		case key == refused:
			if flow.Status != result.Failed || flow.Error.Message != "The account is closed" {
				n.t.Errorf("%s was refused, and is %s: %+v", key, flow.Status, flow.Error)
			}
		case !slices.Equal(booked[key], []string{totalOf(key)}) || !slices.Equal(listed[key], []string{"B-" + key}) || flow.Outputs["booking"] != "B-"+key:
			n.t.Errorf("%s is %s (%+v), was booked as %v and is listed as %v", key, flow.Status, flow.Error, booked[key], listed[key])
		}
	}
}

// workbook gives the bookings that booked.xlsx lists for each invoice.
func (n *nightShift) workbook() map[string][]string {
	book, err := excelize.OpenFile(filepath.Join(n.dir, "booked.xlsx"))
	n.must(err)
	defer func() { n.must(book.Close()) }()
	rows, err := book.GetRows(book.GetSheetName(0))
	n.must(err)
	listed := map[string][]string{}
	for _, row := range rows[1:] {
		invoice := row[slices.Index(rows[0], "invoice")]
		listed[invoice] = append(listed[invoice], row[slices.Index(rows[0], "booking")])
	}
	return listed
}

// settle is a person who looks up each doubt on the site. One at a time, no session ends under another row.
func (n *nightShift) settle(rows int) {
	flags := []string{"--workers", "1"}
	for _, key := range n.inDoubt {
		flags = append(flags, map[int]string{0: "--rerun", 1: "--mark-done"}[len(n.portal.booked()[key])], key)
	}
	n.start(flags...).exits(n.t, 0)
	n.start().exits(n.t, 0, fmt.Sprint(rows, " skipped"))
	for i := range rows {
		if key := fmt.Sprintf("%04d", i+1); !slices.Equal(n.portal.booked()[key], []string{totalOf(key)}) {
			n.t.Errorf("%s was booked as %v", key, n.portal.booked()[key])
		}
	}
}
