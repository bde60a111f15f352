package infile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/rpa/rpa/internal/base/fault"
)

// The limits of one PDF.
const (
	maxPages  = 2000
	maxMemory = 1 << 30
	maxTime   = 2 * time.Minute
)

// pdfText is the text of a PDF.
type pdfText struct {
	pages []string
	// textless numbers the pages, from 1, that show something but have no text.
	textless []int
}

// pool has instances of PDFium, which runs as WebAssembly with no access to the disk or the network.
// Compiling it on first use takes seconds, so the machine code is cached where there is a place for it.
var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	const wasmPage = 64 << 10
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true).WithMemoryLimitPages(maxMemory / wasmPage)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "rpa", "pdf")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	return webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU()), MaxTotal: runtime.NumCPU(),
		RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
})

// readPDF gives the text of each page. It fails for a file with no text at all. The password may be empty.
func readPDF(ctx context.Context, content []byte, password string) (pdfText, error) {
	type outcome struct {
		document pdfText
		err      error
	}
	// Compiling cannot be interrupted, so the caller does not wait for it once ctx has ended.
	done := make(chan outcome, 1)
	go func() {
		document, err := readInInstance(ctx, content, password)
		done <- outcome{document, err}
	}()
	select {
	case read := <-done:
		return read.document, read.err
	case <-ctx.Done():
		return pdfText{}, context.Cause(ctx)
	}
}

func readInInstance(ctx context.Context, content []byte, password string) (pdfText, error) {
	instances, err := pool()
	if err != nil {
		return pdfText{}, fault.Broken("the PDF reader did not start: %w", err).WithHint("delete rpa/pdf in your cache folder")
	}
	instance, err := instances.GetInstanceWithContext(ctx)
	if err != nil {
		return pdfText{}, fault.Broken("the PDF reader did not start: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fault.Failed("the PDF took longer than the limit of %s to read", maxTime))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = instance.Kill() })
	document, err := readPages(instance, content, password)
	if !stop() {
		return pdfText{}, context.Cause(ctx)
	}
	_ = instance.Close() // The text is already copied out.
	return document, explain(err, password)
}

func explain(err error, password string) error {
	_, explained := errors.AsType[*fault.Error](err)
	switch {
	case err == nil || explained:
		return err
	case errors.Is(err, pdferrors.ErrPassword) && password == "":
		return fault.Failed("the PDF is locked with a password").WithHint(`give it, as in read: {path: ..., password: "${{ secrets.pdf }}"}`)
	case errors.Is(err, pdferrors.ErrPassword):
		return fault.Failed("the PDF is locked, and this password does not open it")
	case errors.Is(err, pdferrors.ErrSecurity):
		return fault.Failed("the PDF is locked with a certificate or a rights service").WithHint("ask its sender for a copy that is not locked")
	}
	return fault.Failed("the PDF is damaged or incomplete").WithHint("see whether it opens in a viewer, and download it again")
}

// PDFium marks a hyphen at the end of a line with one of two special characters, and joins the lines.
var plainText = strings.NewReplacer("\r\n", "\n", "\x02", "-", "\ufffe", "-", "\u00a0", " ")

func readPages(instance pdfium.Pdfium, content []byte, password string) (document pdfText, _ error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &content, Password: &password})
	if err != nil {
		return document, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return document, err
	}
	if count.PageCount > maxPages {
		return document, fault.Failed("the PDF has %d pages, more than the limit of %d", count.PageCount, maxPages).WithHint("split it")
	}
	for index := range count.PageCount {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}}
		text, err := readPage(instance, page)
		if err != nil {
			return document, err
		}
		document.pages = append(document.pages, text)
		if objects, err := instance.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page}); text == "" && err == nil && objects.Count > 0 {
			document.textless = append(document.textless, index+1)
		}
	}
	if strings.Join(document.pages, "") == "" {
		return document, fault.Failed("the PDF has no text: it is a scan, a picture or blank").WithHint("run it through text recognition (OCR) first")
	}
	return document, nil
}

func readPage(instance pdfium.Pdfium, page requests.Page) (string, error) {
	read, err := instance.GetPageText(&requests.GetPageText{Page: page})
	if err != nil {
		return "", err
	}
	text := strings.TrimSpace(plainText.Replace(read.Text))
	unmapped, err := mostlyUnmapped(instance, page)
	if unmapped {
		return "", fault.Failed("page %d of the PDF has fonts that do not say which letters they draw", page.ByIndex.Index+1).
			WithHint("run it through text recognition (OCR) first")
	}
	return text, err
}

// mostlyUnmapped samples a page for glyphs with no known character, for which PDFium gives arbitrary ones.
func mostlyUnmapped(instance pdfium.Pdfium, page requests.Page) (bool, error) {
	const samples = 64
	text, err := instance.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return false, err
	}
	defer func() { _, _ = instance.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage}) }()
	count, err := instance.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return false, err
	}
	seen, unmapped := 0, 0
	for index := 0; index < count.Count; index += 1 + count.Count/samples {
		glyph, err := instance.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: text.TextPage, Index: index})
		if err != nil {
			return false, err
		}
		if seen++; glyph.HasUnicodeMapError {
			unmapped++
		}
	}
	return 2*unmapped > seen, nil
}
