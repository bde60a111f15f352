package demo

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
)

// Invoice is a month's bill. Its file is /invoices/NUMBER.pdf.
type Invoice struct {
	Number, Period, Due string
	Total               Cents
	// Status is Paid or Due.
	Status string
}

// Invoices never change. They are newest first.
func Invoices() []Invoice {
	return []Invoice{
		{"INV-2602", "February 2026", "2026-03-31", 348260, "Due"},
		{"INV-2601", "January 2026", "2026-02-28", 291475, "Paid"},
		{"INV-2512", "December 2025", "2026-01-31", 96420, "Paid"},
		{"INV-2511", "November 2025", "2025-12-31", 412790, "Paid"},
		{"INV-2510", "October 2025", "2025-11-30", 187305, "Paid"},
	}
}

func (s *Site) listInvoices(w http.ResponseWriter, r *http.Request) {
	s.render(w, r, page{template: "invoices", Title: "Invoices", Section: "invoices", Data: Invoices()})
}

func (s *Site) downloadInvoice(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(Invoices(), func(invoice Invoice) bool { return invoice.Number+".pdf" == r.PathValue("file") })
	if i < 0 {
		http.NotFound(w, r)
		return
	}
	invoice := Invoices()[i]
	s.change(func(state *State) { state.Downloads = append(state.Downloads, invoice.Number) })
	w.Header().Set("Content-Type", "application/pdf")
	w.Header().Set("Content-Disposition", `attachment; filename="`+invoice.Number+`.pdf"`)
	_, _ = w.Write(invoice.pdf())
}

func (i Invoice) pdf() []byte {
	text := fmt.Sprintf("BT /F 24 Tf 72 760 Td (Harbour Supply) Tj /F 12 Tf 22 TL T* (Invoice %s for %s) ' (Total: %s) ' (Due: %s) ' ET",
		i.Number, i.Period, i.Total, i.Due)
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 4 0 R >> >> /Contents 5 0 R >>",
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(text), text),
	}
	file, offsets := bytes.NewBufferString("%PDF-1.4\n"), "0000000000 65535 f \n"
	for n, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", n+1, object)
	}
	fmt.Fprintf(file, "xref\n0 %[1]d\n%[2]strailer\n<< /Size %[1]d /Root 1 0 R >>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, offsets, file.Len())
	return file.Bytes()
}
