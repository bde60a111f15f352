package steps

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/exec/stepenv"
)

const plainText = "text/plain; charset=utf-8"

// bodyOf gives the HTTP body that a step has in its json, form, body, file or multipart, or nil.
func bodyOf(ctx context.Context, s *stepenv.Step) (body []byte, contentType string, err error) {
	switch file := s.Spec.Args.Get("file"); {
	case s.Args.Has("json"):
		body, err = json.Marshal(s.Args["json"])
		return body, "application/json", err
	case s.Args.Has("form"):
		form := url.Values{}
		for name, value := range stepenv.Get[map[string]string](s.Args, "form") {
			form.Set(name, value)
		}
		return []byte(form.Encode()), "application/x-www-form-urlencoded", nil
	case s.Args.Has("body"):
		return []byte(s.Args.Text("body")), plainText, nil
	case s.Args.Has("multipart"):
		return multipartBody(ctx, s)
	case file != nil:
		path, content, err := s.Flow.ReadFile(ctx, file)
		return content, typeOfFile(path, content), err
	}
	return nil, "", nil
}

func typeOfFile(path string, content []byte) string {
	return cmp.Or(mime.TypeByExtension(filepath.Ext(path)), http.DetectContentType(content))
}

// formName escapes a name in a part's header as browsers do.
var formName = strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A").Replace

func multipartBody(ctx context.Context, s *stepenv.Step) (body []byte, contentType string, err error) {
	var out bytes.Buffer
	form := multipart.NewWriter(&out)
	for _, part := range stepenv.Get[[]stepenv.Named](s.Args, "multipart") {
		if part.Args.Has("value") == part.Args.Has("file") {
			return nil, "", fault.Failed("the part %q needs either a value or a file", part.Name)
		}
		content, filename, kind := []byte(part.Args.Text("value")), part.Args.Text("filename"), part.Args.Text("type")
		if part.Args.Has("file") {
			var path string
			if path, content, err = s.Flow.ReadFile(ctx, s.Spec.Args.Get("multipart").Get(part.Name).Get("file")); err != nil {
				return nil, "", err
			}
			filename = cmp.Or(filename, filepath.Base(path))
		}
		disposition := `form-data; name="` + formName(part.Name) + `"`
		if filename != "" {
			disposition, kind = disposition+`; filename="`+formName(filename)+`"`, cmp.Or(kind, typeOfFile(filename, content))
		}
		header := textproto.MIMEHeader{"Content-Disposition": {disposition}}
		if strings.ContainsAny(kind, "\r\n") {
			return nil, "", fault.Failed("the type of the part %q holds a line break", part.Name)
		} else if kind != "" {
			header.Set("Content-Type", kind)
		}
		// Writes to a buffer cannot fail.
		writer, _ := form.CreatePart(header)
		_, _ = writer.Write(content)
	}
	err = form.Close()
	return out.Bytes(), form.FormDataContentType(), err
}
