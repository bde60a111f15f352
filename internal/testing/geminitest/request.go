package geminitest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Args is a JSON object.
type Args = map[string]any

// Request is one generateContent request as it came over the wire.
type Request struct {
	// Version is the API version in the path, and Vertex whether the path is one of Vertex AI.
	Version, Model string
	Vertex         bool
	Header         http.Header
	Raw            []byte
	// Arrived is when Raw had been read, before any of the stand-in's own work.
	Arrived time.Time

	ctx  context.Context //nolint:containedctx // As in http.Request.
	body body
}

type body struct {
	Contents          []content
	SystemInstruction content
	Tools             []tool
	GenerationConfig  Args
}

type content struct {
	Role  string `json:"role"`
	Parts []part `json:"parts,omitempty"`
}

type part struct {
	Text             string            `json:"text,omitempty"`
	InlineData       *blob             `json:"inlineData,omitempty"`
	FunctionCall     *functionCall     `json:"functionCall,omitempty"`
	FunctionResponse *functionResponse `json:"functionResponse,omitempty"`
	ThoughtSignature []byte            `json:"thoughtSignature,omitempty"`
}

type blob struct {
	MIMEType string
	Data     []byte
}

type functionCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Args Args   `json:"args,omitempty"`
}

type functionResponse struct {
	ID, Name string
	Response Args
	Parts    []part
}

type tool struct {
	ComputerUse *struct {
		ExcludedPredefinedFunctions []string
	}
	GoogleSearch         Args
	FunctionDeclarations []struct {
		Name                             string
		Parameters, ParametersJSONSchema Args
	}
}

var endpoint = regexp.MustCompile(`^/(v1\w*)/((?:projects/[^/]+/locations/[^/]+/)?publishers/google/)?models/([^/:]+):generateContent$`)

func readRequest(r *http.Request) (*Request, error) {
	request := &Request{Header: r.Header, ctx: r.Context()}
	path := endpoint.FindStringSubmatch(r.URL.Path)
	if path == nil || r.Method != http.MethodPost {
		return request, fmt.Errorf("%s %s is not generateContent", r.Method, r.URL.Path)
	}
	request.Version, request.Vertex, request.Model = path[1], path[2] != "", path[3]
	var err error
	if request.Raw, err = io.ReadAll(r.Body); err != nil {
		return request, err
	}
	request.Arrived = time.Now()
	return request, json.Unmarshal(request.Raw, &request.body)
}

// Kind is point, computer, plan, verdict, ask or text, going by the tools and the schema.
func (r *Request) Kind() string {
	properties, _ := r.Schema()["properties"].(Args)
	switch {
	case r.Declares("not_found") || r.Schema()["title"] == "point":
		return "point"
	case len(r.body.Tools) > 0 || r.Schema()["title"] == "computer":
		return "computer"
	case properties["actions"] != nil:
		return "plan"
	case properties["succeeded"] != nil:
		return "verdict"
	case r.body.GenerationConfig["responseMimeType"] != nil:
		return "ask"
	}
	return "text"
}

// Schema is the one that the reply was asked to fit.
func (r *Request) Schema() Args {
	schema, _ := r.body.GenerationConfig["responseJsonSchema"].(Args)
	return schema
}

// Declares reports whether the request offers this custom function.
func (r *Request) Declares(name string) bool {
	for _, tool := range r.body.Tools {
		for _, function := range tool.FunctionDeclarations {
			if function.Name == name {
				return true
			}
		}
	}
	return false
}

// Text is all the words of the request: instructions, prompts, calls and their responses.
func (r *Request) Text() string {
	text := r.body.SystemInstruction.words()
	for _, turn := range r.body.Contents {
		text += turn.words()
	}
	return text
}

// Newest is the words of the last turn alone.
func (r *Request) Newest() string {
	if len(r.body.Contents) == 0 {
		return ""
	}
	return r.body.Contents[len(r.body.Contents)-1].words()
}

func (c content) words() string {
	var text strings.Builder
	for _, part := range c.Parts {
		switch {
		case part.FunctionCall != nil:
			fmt.Fprintln(&text, part.FunctionCall.Name, part.FunctionCall.Args)
		case part.FunctionResponse != nil:
			fmt.Fprintln(&text, part.FunctionResponse.Name, part.FunctionResponse.Response)
		case part.Text != "":
			fmt.Fprintln(&text, part.Text)
		}
	}
	return text.String()
}

// Pictures are the request's images, oldest first.
func (r *Request) Pictures() [][]byte {
	var pictures [][]byte
	for _, turn := range r.body.Contents {
		pictures = append(pictures, picturesIn(turn.Parts)...)
	}
	return pictures
}

func picturesIn(parts []part) (pictures [][]byte) {
	for _, part := range parts {
		if part.InlineData != nil {
			pictures = append(pictures, part.InlineData.Data)
		}
		if part.FunctionResponse != nil {
			pictures = append(pictures, picturesIn(part.FunctionResponse.Parts)...)
		}
	}
	return pictures
}

// Find gives the middle of what has this colour ("#rrggbb") in the newest picture, on the model's 0-999 grid.
func (r *Request) Find(colour string) (x, y int, found bool) {
	pictures := r.Pictures()
	if len(pictures) == 0 {
		return 0, 0, false
	}
	picture, err := png.Decode(bytes.NewReader(pictures[len(pictures)-1]))
	if err != nil {
		return 0, 0, false
	}
	area, size := areaOf(picture, colour), picture.Bounds().Size()
	return (area.Min.X + area.Max.X) * 500 / size.X, (area.Min.Y + area.Max.Y) * 500 / size.Y, !area.Empty()
}

// areaOf bounds the runs of this colour. A run is several pixels, which the fringe of a letter never is.
func areaOf(picture image.Image, colour string) (area image.Rectangle) {
	const shortestRun = 4
	wanted, err := strconv.ParseUint(strings.TrimPrefix(colour, "#"), 16, 32)
	pixels, readable := picture.(image.RGBA64Image)
	if err != nil || !readable {
		return area
	}
	size := picture.Bounds().Size()
	for y := range size.Y {
		run := 0
		for x := range size.X {
			pixel := pixels.RGBA64At(x, y)
			if uint64(pixel.R>>8)<<16|uint64(pixel.G>>8)<<8|uint64(pixel.B>>8) != wanted {
				run = 0
			} else if run++; run >= shortestRun {
				area = area.Union(image.Rect(x+1-run, y, x+1, y+1))
			}
		}
	}
	return area
}
