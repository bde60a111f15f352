package locate_test

import (
	"html"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/testing/geminitest"
	"github.com/rpa/rpa/pkg/result"
)

func TestEveryActionFallsBack(t *testing.T) {
	t.Parallel()
	const dragging = `<p>Board</p><div mark id=a draggable=true style="width:90px">Card</div>
		<div id=b ondragover="event.preventDefault()" ondrop="hit('dropped')" style="width:90px;margin-top:40px">Done</div>`
	for name, c := range map[string]struct{ page, step, saw string }{
		"click":        {button("mark", "Sign in"), `click: "#login-button"`, "Sign in"},
		"bare div":     {`<div mark id=d style="width:80px">Open</div><script>d.addEventListener("click", () => hit("div"))</script>`, `click: "#open"`, "div"},
		"hover":        {`<span mark onmouseenter="hit('over')">Products</span>`, `hover: "#products"`, "over"},
		"focus":        {`<input mark aria-label=City onfocus="hit('focus')">`, `focus: "#city"`, "focus"},
		"fill":         {`<label>City <input mark oninput="hit(value)"></label>`, `fill: {selector: "#city", value: Oslo}`, "Oslo"},
		"type":         {`<label>City <input mark oninput="hit(value)"></label>`, `type: {selector: "#city", value: O}`, "O"},
		"press":        {`<label>City <input mark onkeydown="hit(event.key)"></label>`, `press: {selector: "#city", key: Enter}`, "Enter"},
		"select":       {`<label>City <select mark onchange="hit(value)"><option>Rome<option>Oslo</select></label>`, `select: {selector: "#city", option: Oslo}`, "Oslo"},
		"check":        {`<label><input mark type=checkbox onchange="hit(checked)"> Terms</label>`, `check: "#terms"`, "true"},
		"styled box":   {`<label mark><input hidden checked type=checkbox onchange="hit(checked)"> Terms</label>`, `uncheck: "#terms"`, "false"},
		"upload":       {`<label mark>Scan <input hidden type=file onchange="hit(files[0].name)"></label>`, `upload: {selector: "#scan", files: flow.yaml}`, "flow.yaml"},
		"download":     {`<a mark download=a.txt href="data:,a" onclick="hit('link')">Invoice</a>`, `{download: {selector: "#invoice", path: DIR/}, timeout: 2s}`, "link"},
		"drag from":    {dragging, `drag: {from: "#card", to: "#b"}`, "dropped"},
		"drag to":      {strings.NewReplacer("mark id=a", "id=a", "id=b", "mark id=b").Replace(dragging), `drag: {from: "#a", to: "#done"}`, "dropped"},
		"shadow root":  {`<p><template shadowrootmode=open>` + marking + button("mark", "Deep") + `</template></p>`, `click: "#deep"`, "Deep"},
		"scaled frame": {`<iframe id=f style="margin:90px;border:20px solid;scale:0.6" srcdoc="` + html.EscapeString(marking+`<br><br><button mark onclick="parent.hit('in')">Pay</button>`) + `"></iframe>`, `click: "#pay"`, "in"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, c.page, strings.Replace(c.step, "DIR", filepath.ToSlash(t.TempDir()), 1))
			a.withModel(geminitest.Point())
			if step := a.passesBy(result.ByVision); step.Heal == nil || !isMarked(step, "found") {
				t.Errorf("got %+v", step)
			}
			a.saw(c.saw)
			a.replays()
			a.saw(c.saw)
		})
	}
}

func TestScrollFallsBack(t *testing.T) {
	t.Parallel()
	a := newApp(t, `<h2 mark style="margin:700px 0 2000px">Terms</h2>`, `scroll: "#terms"`, "script: hit(scrollY > 0)")
	a.withModel(geminitest.Point())
	a.passesBy(result.ByVision)
	a.saw("true")
}

func TestARenameIsTheModelsJob(t *testing.T) {
	t.Parallel()
	a := newApp(t, button("id=new", "New order")+button("", "Help"), `click: {selector: "#new", describe: starts an order}`).learned()
	gemini := a.withModel(geminitest.Point())
	a.becomes(button("mark id=buy", "Start a purchase") + button("", "Help")).passesBy(result.ByVision)
	a.saw("Start a purchase")
	for _, words := range []string{"#new", "starts an order", "New order", "click", "left third of the page"} {
		if !strings.Contains(gemini.Requests()[0].Text(), words) {
			t.Errorf("the model was not told %q", words)
		}
	}
}

func TestThePointLandsOnAnyScreen(t *testing.T) {
	t.Parallel()
	other := flowtest.Serve(t, flowtest.Pages{"/": marking + button("", "Decoy") + button("mark", "Pay")})
	foreign := `<iframe style="margin:70px" title=Payment src="` + strings.Replace(other.URL, "127.0.0.1", "localhost", 1) + `"></iframe>`
	far := `<div style="height:1300px"></div><div style="margin-left:60%">` + button("", "Decoy") + button("mark", "Pay") + `</div><div style="height:900px"></div>`
	for name, c := range map[string]struct{ browser, page string }{
		"scrolled":          {"{}", far},
		"inner scroller":    {"{}", `<div style="position:fixed;inset:0;overflow:auto">` + far + `</div>`},
		"scale factor 2":    {"{device: Desktop Chrome HiDPI}", far},
		"phone":             {"{device: Pixel 7}", `<meta name=viewport content="width=device-width">` + far},
		"zoomed-out phone":  {"{device: Pixel 7}", `<div style="margin:700px 0 0 600px">` + button("", "Decoy") + button("mark", "Pay") + `</div>`},
		"other site, frame": {"{}", foreign},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, c.page, `click: "#pay-now"`)
			a.flow = "browser: " + c.browser + "\n" + a.flow
			a.withModel().Always(geminitest.Seek(geminitest.Marker))
			a.passesBy(result.ByVision)
			if c.page == foreign {
				a.site = other
			}
			a.saw("Pay")
		})
	}
}

// meanwhile runs a script in the page after the model has seen it, and before it answers.
func meanwhile(a *app, page, script string) geminitest.Reply {
	asked, changed := make(chan struct{}), make(chan struct{})
	a.site.Handle("/asked", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-asked:
		case <-r.Context().Done():
		}
	})
	a.site.Handle("/changed", func(http.ResponseWriter, *http.Request) { close(changed) })
	a.becomes(page + `<script>new EventSource("/asked").onerror = (event) => { event.target.close(); ` + script + `; fetch("/changed") }</script>`)
	answer := sync.OnceFunc(func() { close(asked); <-changed })
	return func(request *geminitest.Request) geminitest.Response {
		answer()
		return geminitest.Point()(request)
	}
}

func TestAStalePictureIsNotActedOn(t *testing.T) {
	t.Parallel()
	a := newApp(t, "", `click: "#send"`)
	gemini := a.withModel().Always(meanwhile(a, button("mark", "Send"), `document.body.insertAdjacentHTML("afterbegin", "<button onclick=hit('ad')>Buy this thing</button>")`))
	a.passesBy(result.ByVision)
	a.saw("Send")
	if calls := len(gemini.Requests()); calls != 2 {
		t.Errorf("%d model calls, want 2", calls)
	}
}

func TestALocatorThatComesToMatchBeatsTheModel(t *testing.T) {
	t.Parallel()
	a := newApp(t, "", `click: "#send"`)
	a.withModel(meanwhile(a, button("mark", "Send"), `document.body.insertAdjacentHTML("beforeend", "<button id=send onclick=hit('own')>Own</button>")`))
	a.passesBy(result.BySelector)
	a.saw("own")
}

const canvas = `<canvas id=c width=300 height=100></canvas><script>
	function draw(x) { const pen = c.getContext("2d"); pen.clearRect(0, 0, 300, 100); pen.fillStyle = "` + geminitest.Marker + `"; pen.fillRect(x, 30, 40, 40);
		c.onclick = (e) => hit(document.title = e.offsetX > x && e.offsetX < x + 40 ? "green" : "miss"); }
	draw(200)</script>`

func TestAPointOnACanvasNeedsUntilAndIsNotRecorded(t *testing.T) {
	t.Parallel()
	const step = "click: {describe: the green square}"
	a := newApp(t, canvas, step+"\n    until: page.title == 'green'")
	a.withModel().Always(geminitest.Point())
	a.passesBy(result.ByVision)
	a.saw("green")
	if a.lock() != "" {
		t.Errorf("the lock holds\n%s", a.lock())
	}
	a.withModel().Always(meanwhile(a, canvas, "draw(20)"))
	a.passesBy(result.ByVision)
	a.saw("green")

	for until, says := range map[string]string{"": "only where the step has until", "\n    until: page.status == 200": "until holds already"} {
		a := newApp(t, canvas, step+until)
		a.withModel(geminitest.Point())
		a.run().Fails(says)
		a.saw()
	}
}

func TestDescribeAloneIsFoundOnceAndRemembered(t *testing.T) {
	t.Parallel()
	a := newApp(t, button("", "Help")+button("mark", "Sign in"), "click: {describe: the way in}")
	a.run().Ends(result.Errored, "needs the model once", "GEMINI_API_KEY")
	a.withModel(geminitest.Point())
	a.passesBy(result.ByVision)
	a.replays()
	a.saw("Sign in", "Sign in")
	if a.run().Passes().Healed {
		t.Error("a remembered target counts as healed")
	}
	a.Env = nil
	a.becomes(button("", "Help")).run().Fails(`"the way in" was not found`)
}

func TestAnOutageBlamesTheEnvironment(t *testing.T) {
	t.Parallel()
	a := newApp(t, button("mark", "Sign in"), `click: "#login"`)
	a.withModel(geminitest.DailyQuota())
	a.run().Ends(result.Errored, "quota")
	a.saw()
}
