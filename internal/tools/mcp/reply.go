package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/image/draw"

	"github.com/rpa/rpa/internal/base/fault"
	"github.com/rpa/rpa/internal/lang/jsonvalue"
	"github.com/rpa/rpa/internal/report"
	"github.com/rpa/rpa/pkg/result"
	"github.com/rpa/rpa/pkg/spec"
)

const (
	// longestReply, in bytes, stays under the 10,000 tokens at which clients warn.
	longestReply = 24_000
	// longestPart, in characters, keeps one value, message or listing from crowding out the rest.
	longestPart    = 3000
	longestListing = 9000
	largestPicture = 750_000
	longestSide    = 1600
	mostMistakes   = 10
)

// reply is a tool's answer. All of its text passes the redactor, and then the limit on its size.
type reply struct {
	project *project
	request *sdk.CallToolRequest
	text    strings.Builder
	picture *sdk.ImageContent
	done    int
}

func (r *reply) say(format string, args ...any) { fmt.Fprintf(&r.text, format+"\n", args...) }

// short redacts first, since half a secret would no longer be recognised.
func (r *reply) short(text string, longest int) string {
	return cut(r.project.redactor.Text(text), longest)
}

func cut(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest]) + "… (cut)"
	}
	return text
}

func (r *reply) sayValue(name string, value any) {
	r.say("%s = %s", name, r.short(jsonvalue.JSON(value), longestPart))
}

// sayFailure gives a screenshot's path only if the folder that holds it is given.
func (r *reply) sayFailure(failure result.Failure, folder string) {
	if filepath.Base(failure.File) == triedFile {
		failure.File = ""
	}
	if strings.HasPrefix(failure.Message, failure.File+" ") {
		failure.File = ""
	}
	if folder == "" {
		failure.Screenshot = ""
	}
	// The carets are placed by the whole line, and its cut could halve a secret.
	if hidden := r.project.redactor.Text(failure.Snippet); hidden != failure.Snippet {
		failure.Snippet, failure.Col = hidden, 0
	}
	r.say("%s", r.short(strings.TrimRight(report.FailureText(failure, report.Style{Dir: folder}), "\n"), longestPart))
}

func (r *reply) sayError(err error) {
	mistakes, invalid := errors.AsType[spec.Diagnostics](err)
	if !invalid {
		r.sayFailure(*fault.From(err).Failure(), "")
	}
	for _, d := range mistakes[:min(len(mistakes), mostMistakes)] {
		r.sayFailure(result.Failure{Message: d.Message, File: d.File, Line: d.Line, Col: d.Col, Width: d.Width, Snippet: d.Snippet, Hint: d.Hint}, "")
	}
	if more := len(mistakes) - mostMistakes; more > 0 {
		r.say("and %d more mistakes", more)
	}
}

// sayFlow lists a flow's text with line numbers: of a long one, the lines from a little before the given one.
func (r *reply) sayFlow(text string, around int) {
	const before = 20
	lines, from := strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n"), 0
	if len(text) > longestListing {
		from = min(max(around-before, 0), len(lines))
	}
	var listing strings.Builder
	for i, line := range lines[from:] {
		fmt.Fprintf(&listing, "%3d| %s\n", from+i+1, line)
	}
	r.say("%s", r.short(listing.String(), longestListing))
}

// progress keeps a client that asked for it from giving up on a long call.
func (r *reply) progress(ctx context.Context, message string) {
	if token := r.request.Params.GetProgressToken(); token != nil {
		r.done++
		_ = r.request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(r.done), Message: r.short(message, longestText)})
	}
}

// show adds a masked PNG, made smaller where a client might refuse it.
func (r *reply) show(picture []byte) error {
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return err
	}
	r.picture = &sdk.ImageContent{Data: picture, MIMEType: "image/png"}
	longer := max(size.Width, size.Height)
	if longer <= longestSide && len(picture) <= largestPicture {
		return nil
	}
	r.picture = nil
	whole, err := png.Decode(bytes.NewReader(picture))
	for side := min(longer, longestSide); err == nil && r.picture == nil; side /= 2 {
		small := image.NewRGBA(image.Rect(0, 0, max(size.Width*side/longer, 1), max(size.Height*side/longer, 1)))
		draw.ApproxBiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Src, nil)
		var encoded bytes.Buffer
		if err = jpeg.Encode(&encoded, small, nil); err == nil && encoded.Len() <= largestPicture {
			r.picture = &sdk.ImageContent{Data: encoded.Bytes(), MIMEType: "image/jpeg"}
		}
	}
	return err
}

// result is an error only where the call could not be carried out. A step or a flow that fails is an ordinary answer.
func (r *reply) result(err error) *sdk.CallToolResult {
	if err != nil {
		r.sayError(err)
	}
	text := strings.ReplaceAll(r.text.String(), r.project.dir+string(filepath.Separator), "")
	if text = strings.TrimSpace(r.project.redactor.Text(text)); len(text) > longestReply {
		text = text[:longestReply] + "\n(cut: the answer was too long; ask for less at a time)"
	}
	content := []sdk.Content{&sdk.TextContent{Text: strings.ToValidUTF8(text, "")}}
	if r.picture != nil {
		content = append(content, r.picture)
	}
	return &sdk.CallToolResult{Content: content, IsError: err != nil}
}
