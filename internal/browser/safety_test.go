package browser_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// clickPage reports a click that comes too early: it lands on the decoy behind everything, or the button says "early".
const clickPage = `<style>body{margin:0} #decoy{position:fixed;inset:0;z-index:-1} #go{position:absolute;top:100px;left:0;width:400px;height:40px}
	#cover{position:fixed;inset:0;background:#0003} @keyframes slide{from{left:0}to{left:600px}}</style>
	<div id="decoy" onclick="hit('decoy')"></div><button id="start" onclick="begin()">Start</button>
	<button id="go" onclick="hit(!event.isTrusted ? 'untrusted' : early() ? 'early' : 'go')">Go</button>
	<script>let done = false; let early = () => !done; const left = () => go.getBoundingClientRect().left;
	const move = (to) => go.style.left = Math.min(to, 600) + "px";</script>`

func TestClickWaitsUntilItIsSafe(t *testing.T) {
	const moving = `early = () => left() < 600;`
	const pushed = `early = () => go.offsetTop < 300; go.style.position = "static"; go.insertAdjacentHTML("beforebegin", "<div id=gap></div>");`
	const inTasks = `const inTasks = (count, ms) => { let x = 0; const channel = new MessageChannel(); channel.port1.onmessage = ({data: left}) => {
		if (left) for (const end = Date.now() + ms; Date.now() < end;); else move(x += 100);
		if (x < 600) channel.port2.postMessage(left ? left - 1 : count) }; channel.port2.postMessage(0) };`
	cases := map[string]string{
		"hidden":                      `go.hidden = true; setTimeout(() => { go.hidden = false; done = true }, 400)`,
		"disabled":                    `go.disabled = true; setTimeout(() => { go.disabled = false; done = true }, 400)`,
		"aria":                        `go.ariaDisabled = "true"; setTimeout(() => { go.ariaDisabled = "false"; done = true }, 400)`,
		"covered":                     `document.body.insertAdjacentHTML("beforeend", '<div id=cover onclick="hit(id)"></div>'); setTimeout(() => { cover.remove(); done = true }, 400)`,
		"transition":                  moving + `left(); go.style.transition = "left .5s ease-in"; move(600)`,
		"delayed":                     moving + `go.style.animation = "slide .3s .3s both"`,
		"web":                         moving + `go.animate({left: ["0px", "600px"]}, {duration: 500, fill: "forwards"})`,
		"frames":                      moving + `let x = 0; const step = () => { move(x += 30); if (x < 600) requestAnimationFrame(step) }; requestAnimationFrame(step)`,
		"interval":                    moving + `let x = 0; const id = setInterval(() => { move(x += 30); if (x >= 600) clearInterval(id) }, 16)`,
		"slow timers":                 moving + `let x = 0; const step = () => { move(x += 100); if (x < 600) setTimeout(step, 80) }; setTimeout(step, 80)`,
		"messages":                    moving + `const from = performance.now(), channel = new MessageChannel(); channel.port1.onmessage = () => { move(performance.now() - from); if (left() < 600) channel.port2.postMessage(0) }; channel.port2.postMessage(0)`,
		"messages between long tasks": moving + inTasks + `inTasks(1, 150)`,
		"messages between many tasks": moving + inTasks + `inTasks(10, 20)`,
		"pushed":                      pushed + `gap.animate({height: ["0px", "300px"]}, {duration: 500, fill: "forwards"})`,
		"pushed after a delay":        pushed + `gap.animate({height: ["0px", "300px"]}, {delay: 700, duration: 300, fill: "forwards"})`,
		"pushed in one jump":          pushed + `gap.animate({height: ["0px", "300px"]}, {duration: 500, easing: "step-end", fill: "forwards"})`,
		"pushed from a shadow root": pushed + `const panel = gap.attachShadow({mode: "open"}).appendChild(document.createElement("div"));
			panel.animate({height: ["0px", "300px"]}, {delay: 200, duration: 500, fill: "forwards"})`,
		"held at its start":    moving + `go.style.animation = "slide .3s 1.5s both"`,
		"set off by a timer":   moving + `go.style.transition = "left .3s .3s"; setTimeout(() => move(600), 90)`,
		"set off by scrolling": moving + `go.style.cssText = "top: 300vh; transition: left .5s .1s"; new IntersectionObserver(([seen]) => seen.isIntersecting && move(600)).observe(go)`,
		"covered by the pointer's arrival": `done = true; go.addEventListener("pointerover", () => {
			document.body.insertAdjacentHTML("beforeend", '<div id=cover onpointerdown="hit(id)" onclick="hit(id)"></div>'); setTimeout(() => cover.remove(), 300) }, {once: true})`,
	}
	for name, begin := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{"/": clickPage + "<script>function begin() {" + begin + "}</script>"})
			flowtest.Run(t, site, `steps: [goto: /, click: "#start", click: "#go"]`).Passes()
			site.ExpectHits(t, "go")
		})
	}
}

func TestClickWaitsForAnAnimationThatAWorkerDrives(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": clickPage + `<script>go.hidden = true;
		// A busy machine can hold the worker up for so long that the page is rightly taken to be at rest.
		let x = 0, movedAt, heldUp = false; const late = () => heldUp ||= performance.now() - movedAt >= 100;
		early = () => left() < 600 && !late();
		const worker = new Worker(URL.createObjectURL(new Blob(["setInterval(() => postMessage(0), 70)"])));
		worker.onmessage = () => { late(); go.hidden = false; movedAt = performance.now(); move(x += 20); if (x >= 600) worker.terminate() }</script>`})
	flowtest.Run(t, site, `steps: [goto: /, click: "#go"]`).Passes()
	site.ExpectHits(t, "go")
}

func TestClickWaitsForAnAnimationInAClosedShadowRoot(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": clickPage + `<style>#go{position:static;height:200px}</style><script>
		early = () => go.offsetTop < 300;
		const host = go.insertAdjacentElement("beforebegin", document.createElement("div"));
		const panel = host.attachShadow({mode: "closed"}).appendChild(document.createElement("div"));
		const begin = () => panel.animate({height: ["0px", "300px"]}, {duration: 1000, fill: "forwards"}).startTime = document.timeline.currentTime</script>`})
	flowtest.Run(t, site, `steps: [goto: /, click: "#start", click: "#go"]`).Passes()
	site.ExpectHits(t, "go")
}

func TestClickWaitsForAnAnimationThatHasHadNoFrame(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<head><script async blocking="render" src="/slow.js"></script></head>` + clickPage + `<script>
		early = () => left() < 600;
		let x = 0; const step = () => { move(x += 30); if (x < 600) requestAnimationFrame(step) }; requestAnimationFrame(step)</script>`})
	// Nothing is drawn until this arrives, which is after goto has stopped waiting for it.
	site.Handle("/slow.js", func(http.ResponseWriter, *http.Request) { time.Sleep(3500 * time.Millisecond) })
	flowtest.Run(t, site, `steps: [goto: /, click: "#go"]`).Passes()
	site.ExpectHits(t, "go")
}

func TestClickWaitsForAnAnimationInAFrameThatIsOutOfView(t *testing.T) {
	for name, begin := range map[string]string{
		"frames": `let x = 0; const step = () => { move(x += 30); if (x < 600) requestAnimationFrame(step) }; setTimeout(() => requestAnimationFrame(step), 50)`,
		"web":    `setTimeout(() => go.animate({left: ["0px", "600px"]}, {duration: 500, fill: "forwards"}), 50)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{
				// The sandbox gives the frame an origin of its own.
				"/":      `<iframe sandbox="allow-scripts" src="/inner" width="1100" height="300" style="margin-top: 300vh"></iframe>`,
				"/inner": clickPage + `<script>early = () => left() < 600;` + begin + "</script>",
			})
			flowtest.Run(t, site, `steps: [goto: /, click: {selector: "#go", frame: iframe}]`).Passes()
			site.ExpectHits(t, "go")
		})
	}
}

func TestClickDoesNotWaitForAnAnimationThatLeavesItInPlace(t *testing.T) {
	const aboutTo = `const aboutTo = (frames) => { const notice = bar.animate(frames, {delay: 2000, duration: 300}); setInterval(() => notice.currentTime = 0, 200) };`
	cases := map[string]string{
		"a bar that keeps growing":      `const grow = () => bar.animate({width: ["0px", "300px"]}, 400).onfinish = grow; grow()`,
		"a bar that scrolling drives":   `document.body.style.height = "300vh"; bar.animate({width: ["0px", "300px"]}, {timeline: new ScrollTimeline()})`,
		"a bar that is held":            `bar.animate({width: ["0px", "300px"]}, 400).playbackRate = 0`,
		"a slow bar":                    `bar.animate({width: ["0px", "300px"]}, 600_000)`,
		"a notice that will slide away": aboutTo + `aboutTo({transform: ["none", "translateX(300px)"]})`,
		"a bar that will fill":          aboutTo + `aboutTo({width: ["0px", "300px"]})`,
		"a bar that keeps setting out":  `bar.style.cssText = "width: 0; transition: width 1s"; let x = 0; setInterval(() => bar.style.width = ++x + "px", 16)`,
		"a bar on a page that is never idle": `let x = 0; const channel = new MessageChannel(); channel.port1.onmessage = () => {
			for (const end = Date.now() + 5; Date.now() < end;); bar.style.width = ++x % 300 + "px"; channel.port2.postMessage(0) }; channel.port2.postMessage(0)`,
		"a floating notice that will sink": aboutTo + `bar.style.position = "fixed"; aboutTo({bottom: ["30px", "0px"]})`,
	}
	for name, begin := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{"/": clickPage + `<p id="bar"></p><script>function begin() { done = true; ` + begin + "}</script>"})
			flowtest.Run(t, site, `steps: [goto: /, click: "#start", click: "#go"]`).Passes()
			site.ExpectHits(t, "go")
		})
	}
}

func TestClickCatchesANoticeBeforeItLeaves(t *testing.T) {
	for name, animation := range map[string]string{
		"two animations": "in .3s, out .3s 2.6s forwards",
		"one animation":  "visit 3s forwards",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{"/": clickPage + `<style>@keyframes in{from{top:0}} @keyframes out{to{top:0;visibility:hidden}}
				@keyframes visit{from{top:0} 10%,90%{top:100px} to{top:0;visibility:hidden}}</style>
				<script>early = () => go.getAnimations()[0].currentTime < 300;
				function begin() { go.style.animation = "none"; left(); go.style.animation = "` + animation + `" }
				// It comes again, so that a slow machine has more than one chance.
				go.onanimationend = ({animationName}) => animationName != "in" && begin()</script>`})
			flowtest.Run(t, site, `steps: [goto: /, click: "#start", click: "#go"]`).Passes()
			site.ExpectHits(t, "go")
		})
	}
}

func TestClickReachesTheFarEndOfALargeFrame(t *testing.T) {
	const frame = `<iframe src="/inner" width="3000" height="3000"></iframe>`
	for name, page := range map[string]string{
		"in the page":   frame,
		"in a panel":    `<body style="margin: 0; overflow: hidden"><main style="height: 100vh; overflow: auto">` + frame,
		"in two panels": `<div style="margin-top: 200vh; height: 400px; overflow: auto"><div style="width: 500px; height: 2000px; overflow: auto">` + frame,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{"/": page, "/inner": `<button style="margin: 2800px 0 0 2800px" onclick="hit('go')">Go</button>`})
			flowtest.Run(t, site, `steps: [goto: /, click: {selector: button, frame: iframe}]`).Passes()
			site.ExpectHits(t, "go")
		})
	}
}

func TestClickThatNeverBecomesSafeIsNeverSent(t *testing.T) {
	cases := map[string]string{
		"is disabled":             `go.disabled = true`,
		"is covered by div#cover": `document.body.insertAdjacentHTML("beforeend", '<div id=cover onclick="hit(id)"></div>')`,
		"does not come to rest":   `go.style.animation = "slide 60s linear infinite"`,
	}
	for saying, begin := range cases {
		t.Run(saying, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, flowtest.Pages{"/": clickPage + "<script>function begin() {" + begin + "}</script>"})
			flowtest.Run(t, site, `steps: [goto: /, click: "#start", {click: "#go", timeout: 300ms}]`).Fails(`button "Go" ` + saying)
			site.ExpectHits(t)
		})
	}
}

func TestClickLandsOnceWhenThePageIsSlowToTakeIt(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<button onclick="hit('pay'); for (const end = Date.now() + 700; Date.now() < end;);">Pay</button>`})
	flowtest.Run(t, site, `steps: [goto: /, {click: button, timeout: 300ms, retry: 3}]`).Passes()
	site.ExpectHits(t, "pay")
}

func TestNextStepNeverSeesThePageThatAClickLeft(t *testing.T) {
	for name, control := range map[string]string{
		"link":   `<a id="next" href="/%d">Next</a>`,
		"form":   `<form method="post" action="/%d"><button id="next">Next</button></form>`,
		"script": `<button id="next" onclick="location.href = '/%d'">Next</button>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := flowtest.Serve(t, nil)
			for page := range 9 {
				site.Handle(fmt.Sprint("/", page), func(w http.ResponseWriter, _ *http.Request) {
					flowtest.WritePage(w, http.StatusOK, fmt.Sprintf(control+"<h1>%d</h1>", page+1, page))
				})
			}
			flowtest.Run(t, site, `steps:
  - goto: /0
  - for_each: 1..8
    as: page
    steps:
      - click: "#next"
      - {fail: an old page, if: 'text("h1") != string(vars.page)'}`).Passes()
		})
	}
}

func TestFlowsShareNoCookiesOrStorage(t *testing.T) {
	t.Parallel()
	site := flowtest.Serve(t, flowtest.Pages{"/": `<p id="found"></p><script>
		found.textContent = "found:" + document.cookie + (localStorage.mark ?? "") + (sessionStorage.mark ?? "");
		document.cookie = "mark=1"; localStorage.mark = sessionStorage.mark = 1</script>`})
	for range 3 {
		flowtest.Run(t, site, `steps: [goto: /, assert: text("p") == "found:", reload, assert: text("p") == "found:mark=111"]`).Passes()
	}
}
