package cli

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

// No URL, JSON or HTML encoding changes the canary's two ends, so a search for them needs no
// knowledge of the redactor, and also finds a canary that was cut short.
const (
	canaryHead, canaryTail = "Kq7Zxw", "Vj9Qzk"
	canary                 = canaryHead + ` <a&"é/+?>'\%41 ` + canaryTail
)

// The page draws whatever shows the secret in magenta, and one harmless text in blue.
const canaryPage = `<style>.shown, .shown * { color: #f0f; caret-color: #000; font: bold 16px sans-serif } [data-shown]::after { content: attr(data-shown) }</style>
<p style="color: #00f; font: bold 24px sans-serif">Harmless</p>
<label>Password <input class=shown size=60></label> <button id=echo>Echo</button>
<button id=go style="background: #00fe7f">Go</button>
<div id=echoes class=shown></div><iframe srcdoc="<body style='color: #f0f; font: bold 16px sans-serif'>" height=60></iframe><div id=buttons></div>
<script>
const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
echo.onclick = () => {
  const secret = document.querySelector("input").value, escaped = encodeURIComponent(secret);
  const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(secret)));
  add(echoes, "div", {id: "plain", textContent: secret});
  const html = plain.innerHTML;
  for (const textContent of [escaped, JSON.stringify(secret).slice(1, -1), html, encoded]) add(echoes, "div", {textContent});
  add(echoes, "div", {id: "capitals", textContent: secret, style: "text-transform: uppercase"});
  add(echoes, "div").dataset.shown = secret;
  add(echoes, "div").attachShadow({mode: "open"}).append(secret);
  add(echoes, "textarea", {value: secret});
  const marked = add(echoes, "div");
  marked.append(secret.slice(0, 3));
  add(marked, "i", {textContent: secret.slice(3)});
  frames[0].document.body.append(secret);
  // Wherever a name is cut short, the cut falls inside the secret for one of these.
  for (let before = 10; before < 220; before += 20) {
    add(buttons, "button", {id: "b" + before, className: "long", textContent: "x".repeat(before) + " "}).append(
      Object.assign(document.createElement("span"), {className: "shown", textContent: secret}));
  }
  document.title = secret;
  history.replaceState(null, "", "/?password=" + escaped + "#" + encoded);
  console.log(secret);
  setTimeout(() => { throw new Error(secret); });
  for (const body of [secret, new URLSearchParams({secret}), JSON.stringify({secret})]) {
    const request = new XMLHttpRequest();
    request.open("POST", "/mirror?" + new URLSearchParams({secret}), false);
    request.setRequestHeader("X-Echo", escaped);
    request.send(body);
  }
  alert(secret);
};
</script>`

const canaryFlow = `secrets:
  password: {env: CANARY}
browser:
  http_credentials: {username: u, password: "${{ secrets.password }}"}
steps:
  - goto: /
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: "#echo"
  - for_each: 0..10
    as: n
    steps:
      - log: ${{ text("#b" + string(10 + vars.n * 20)) }}
  - hover: "#b50"
  - hover: "#b70"
  - hover: "#b190"
  - log: ${{ page.dialog }} ${{ page.title }} ${{ page.url }} ${{ text("#capitals") }}
  - screenshot: {path: whole.png, full_page: true}
  - click: {selector: "#old-go", describe: "the Go button under ${{ secrets.password }}"}
    timeout: 100ms
  - verify: The page shows ${{ secrets.password }}
  - goal: Press Go below ${{ secrets.password }}
`

// The second flow fails in many ways, each of which quotes something.
const failingCanaryFlow = `secrets:
  password: {env: CANARY}
steps:
  - goto: /
  - fill: {label: Password, value: "${{ secrets.password }}"}
  - click: "#echo"
  - set: {kept: "${{ secrets.password }}"}
  - timeout: 100ms
    steps:
%s
  - fail: ${{ vars.kept }}
outputs:
  copy: ${{ {(vars.kept):[vars.kept]} }}
`

var quotingSteps = []string{
	`click: .long`,
	`click: {role: button, name: "No ${{ secrets.password }}"}`,
	`click: "#nothing >> text=${{ secrets.password }}"`,
	`assert: texts(".long") == []`,
	`assert: text("#b190") == value("input")`,
	`assert: number(text("#b50")) > 0`,
	`assert: int(vars.kept) > 0`,
	`extract: {selector: "#b70", type: number}`,
	`extract: {selector: "#b30", pattern: "^no$"}`,
	`select: {selector: "#plain", option: "${{ secrets.password }}"}`,
	`script: throw new Error(document.title)`,
	`script: JSON.parse(document.title)`,
	`tab: {title: nowhere}`,
	`press: "${{ secrets.password }}"`,
	`wait: "${{ secrets.password }}s"`,
	`upload: {selector: input, files: "${{ secrets.password }}"}`,
}

func TestCanaryShowsNowhere(t *testing.T) {
	flowtest.NeedsBrowser(t)
	var failing strings.Builder
	for _, step := range quotingSteps {
		fmt.Fprintf(&failing, "      - %s\n        continue_on_error: true\n", step)
		if strings.HasPrefix(step, "extract") {
			failing.WriteString("        as: got\n")
		}
	}
	w := newTestProject(t, flowtest.Pages{"/": canaryPage}, map[string]string{"a.yaml": canaryFlow, "b.yaml": fmt.Sprintf(failingCanaryFlow, &failing)})
	w.site.Handle("/mirror", func(reply http.ResponseWriter, r *http.Request) {
		reply.Header().Set("Content-Type", "application/octet-stream")
		fmt.Fprint(reply, "\xff\x00", r.URL.Query().Get("secret"))
	})
	gemini := geminitest.New(t, geminitest.Point(), geminitest.Yes("Harmless"),
		geminitest.Plan(geminitest.Do("click", "button", "Go")), geminitest.Yes(""))
	gemini.Always(geminitest.NotFound("it is not there"))
	for name, value := range gemini.Env() {
		w.env = append(w.env, name+"="+value)
	}
	w.env = append(w.env, "CANARY="+canary, "DEBUGP=1", "DEBUG=pw:*", "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+w.path("summary.md"))

	run := w.rpa("run", ".", "--workers", "1", "--har", "--trace", "--step-screenshots", "--json").exits(1, "***", "no trace was kept")
	w.results(result.Passed, result.Failed)
	search := &canarySearch{t: t}
	search.text("the output", run.output.String())
	for i, request := range gemini.Requests() {
		search.text(fmt.Sprint("request ", i), request.Text())
		search.text(fmt.Sprint("the bytes of request ", i), pictureData.ReplaceAllString(string(request.Raw), ""))
		for _, picture := range request.Pictures() {
			search.picture(fmt.Sprint("the picture of request ", i), picture)
		}
	}
	search.folder(w.dir)
	search.folder(w.temp)
	for _, written := range []string{"a.yaml.lock", "summary.md", "rpa-results/a/network.har", "rpa-results/a/whole.png"} {
		if !slices.Contains(search.files, written) {
			t.Errorf("%s was not written, so not searched", written)
		}
	}
	if len(gemini.Requests()) < 4 || search.harmlessPictures < 10 || search.binaryBodies == 0 {
		t.Errorf("too little was searched: %d requests, %d pictures of the page, %d base64 bodies", len(gemini.Requests()), search.harmlessPictures, search.binaryBodies)
	}
}

var pictureData = regexp.MustCompile(`iVBORw0KGgo[A-Za-z0-9+/=]+`)

type canarySearch struct {
	t                              *testing.T
	files                          []string
	harmlessPictures, binaryBodies int
}

func (s *canarySearch) text(place, text string) {
	s.t.Helper()
	traces := []string{canaryHead, canaryTail}
	for shift := range 3 {
		encoded := base64.StdEncoding.EncodeToString([]byte(strings.Repeat(" ", shift) + canary))
		traces = append(traces, encoded[4:12], encoded[len(encoded)-12:len(encoded)-4])
	}
	for _, trace := range traces {
		if found := regexp.MustCompile(`.{0,70}(?i:` + regexp.QuoteMeta(trace) + `).{0,50}`); strings.Contains(strings.ToLower(text), strings.ToLower(trace)) {
			s.t.Errorf("%s shows the secret: %q", place, found.FindAllString(text, 4))
			return
		}
	}
}

func (s *canarySearch) picture(place string, content []byte) {
	s.t.Helper()
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		s.t.Fatalf("%s: %v", place, err)
	}
	const dark, bright = 0x6000, 0xc000
	harmless := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch red, green, blue, _ := picture.At(x, y).RGBA(); {
			case red > 0xf000 && green < dark && blue > 0xf000:
				s.t.Errorf("%s shows the secret at %d,%d", place, x, y)
				return
			case red < dark && green < dark && blue > bright:
				harmless = 1
			}
		}
	}
	s.harmlessPictures += harmless
}

func (s *canarySearch) archive(place string, content []byte) {
	s.t.Helper()
	var archive struct {
		Log struct {
			Entries []struct {
				Response struct {
					Content struct{ Text, Encoding string }
				}
			}
		}
	}
	if err := json.Unmarshal(content, &archive); err != nil {
		s.t.Fatalf("%s: %v", place, err)
	}
	for _, entry := range archive.Log.Entries {
		if body := entry.Response.Content; body.Encoding == "base64" {
			decoded, err := base64.StdEncoding.DecodeString(body.Text)
			if err != nil {
				s.t.Fatalf("%s: %v", place, err)
			}
			s.text("a body in "+place, string(decoded))
			s.binaryBodies++
		}
	}
}

func (s *canarySearch) folder(dir string) {
	s.t.Helper()
	seen := map[string]bool{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if s.text("a file's name", name); err != nil || entry.IsDir() {
			return err
		}
		s.files = append(s.files, name)
		content, err := fs.ReadFile(os.DirFS(dir), name)
		switch {
		case strings.HasSuffix(name, ".png") && seen[string(content)]:
			s.harmlessPictures++
		case strings.HasSuffix(name, ".png"):
			seen[string(content)] = true
			s.picture(name, content)
		case strings.HasSuffix(name, ".zip"):
			s.t.Errorf("%s was kept", name)
		case strings.HasSuffix(name, ".har"):
			s.archive(name, content)
			fallthrough
		default:
			s.text(name, string(content))
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
}
