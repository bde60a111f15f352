package serve

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rpa/rpa/internal/tools/serve/api"
	"github.com/rpa/rpa/internal/tools/serve/queue"
)

// The limits of a request.
const (
	maxJSON     = 1 << 20
	maxTable    = 20 << 20
	maxSendTime = 5 * time.Minute
)

// readJSON fills in a body's type, and leaves it as it is for an empty body. Its errors quote no value.
func readJSON(body io.Reader, what string, into any) error {
	text, err := io.ReadAll(io.LimitReader(body, maxJSON+1))
	if err != nil {
		return unreadable(err)
	}
	if len(text) > maxJSON {
		return api.Refuse(http.StatusRequestEntityTooLarge, "%s is larger than the limit of %d MB", what, maxJSON>>20).WithHint("send many rows as a table")
	}
	if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); len(text) == 0 {
		return nil
	}
	// The decoder would put a placeholder into the value, which the flow would then type.
	if !utf8.Valid(text) {
		return api.Refuse(http.StatusBadRequest, "%s is not UTF-8", what)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return api.Refuse(http.StatusUnprocessableEntity, "%s has the wrong type", cmp.Or(mismatch.Field, what)).WithHint("/openapi.json describes it")
	}
	if field, unknown := strings.CutPrefix(fmt.Sprint(err), "json: unknown field "); unknown {
		return api.Refuse(http.StatusUnprocessableEntity, "%s cannot have the key %.60s", what, field).WithHint("/openapi.json lists the keys")
	}
	if err != nil || decoder.InputOffset() < int64(len(text)) {
		return api.Refuse(http.StatusBadRequest, "%s is not valid JSON", what)
	}
	return nil
}

func unreadable(err error) error {
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return tableTooLarge()
	}
	return api.Refuse(http.StatusBadRequest, "the body was cut short, or is not what its Content-Type says")
}

func tableTooLarge() error {
	return api.Refuse(http.StatusRequestEntityTooLarge, "the table is larger than the limit of %d MB", maxTable>>20).WithHint("split it into several tables")
}

// readForm reads a multipart request, and saves its table into dir.
func readForm(w http.ResponseWriter, r *http.Request, dir string, start *queue.Start) error {
	const largest = maxTable + 2*maxJSON
	if r.ContentLength > largest {
		return tableTooLarge()
	}
	r.Body = http.MaxBytesReader(w, r.Body, largest)
	form, err := r.MultipartReader()
	for seen := map[string]bool{}; err == nil; {
		var part *multipart.Part
		if part, err = form.NextPart(); err != nil {
			break
		}
		if seen[part.FormName()] {
			return api.Refuse(http.StatusUnprocessableEntity, "the form has %q twice", part.FormName())
		}
		seen[part.FormName()] = true
		if err := readPart(part, dir, start); err != nil {
			return err
		}
	}
	// Only a bare EOF is the form's proper end. A form that was cut short wraps one.
	if err != io.EOF { //nolint:errorlint
		return unreadable(err)
	}
	return nil
}

func readPart(part *multipart.Part, dir string, start *queue.Start) error {
	switch part.FormName() {
	case "flow":
		name, err := io.ReadAll(io.LimitReader(part, 4<<10))
		if start.Flow = string(name); err != nil {
			return unreadable(err)
		}
		return nil
	case "inputs":
		return readJSON(part, "inputs", &start.Inputs)
	case "table":
		return saveTable(part, dir, start)
	}
	return api.Refuse(http.StatusUnprocessableEntity, "the form cannot have the field %.60q", part.FormName()).WithHint("it takes flow, inputs as JSON, and table as a file")
}

func saveTable(part *multipart.Part, dir string, start *queue.Start) (err error) {
	if part.FileName() == "" {
		return api.Refuse(http.StatusUnprocessableEntity, "the table has no file name, whose ending says how to read it").WithHint("send it as a file, as curl -F table=@orders.csv does")
	}
	start.Table = filepath.Join(dir, safeName(part.FileName()))
	file, err := os.OpenFile(start.Table, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, file.Sync(), file.Close()) }()
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, hash), io.LimitReader(part, maxTable+1))
	if _, onDisk := errors.AsType[*os.PathError](err); err != nil && !onDisk {
		return unreadable(err)
	}
	if size > maxTable {
		return tableTooLarge()
	}
	start.TableHash = hex.EncodeToString(hash.Sum(nil))
	return err
}

// safeName keeps of a caller's file name what every system allows, and no folder.
func safeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) || strings.ContainsRune(" .-()", r) {
			return r
		}
		return '_'
	}, path.Base(strings.ReplaceAll(name, `\`, "/")))
	extension := path.Ext(name)
	name = strings.TrimRight(fmt.Sprintf("%.50s%.10s", strings.TrimSuffix(name, extension), extension), ". ")
	if !filepath.IsLocal(name) {
		return "table-" + name
	}
	return name
}
