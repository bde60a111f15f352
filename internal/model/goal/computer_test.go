package goal_test

import (
	"bytes"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gemini "github.com/rpa/rpa/internal/testing/geminitest"
)

const (
	byPointer = "goal: Do it\nmode: computer\n"
	// logPage lets a test's own listeners write to #log, which until then reads.
	logPage = `<p id=log style="position: fixed; bottom: 0">log:</p><script>const say = (what) => log.append(" " + what)</script>`
)

type args = gemini.Args

// TestEveryFunction passes only where the page itself reports the effect, and at the last call and no sooner.
func TestEveryFunction(t *testing.T) {
	t.Parallel()
	const (
		button = `<button class=green onclick="say('click' + event.detail + (event.shiftKey ? 'shift' : ''))" onauxclick="say('button' + event.button)">Go</button>`
		hover  = `<div class=green onmouseenter="say('over')"></div>`
		field  = `<form onsubmit="say('sent ' + f.value); return false"><input id=f class=green value=old autofocus onfocus="selectionStart = 3"></form>`
		drag   = `<div class=green onmousedown="say('down')"></div> <div class=blue onmouseup="say('up')"></div>`
		html5  = `<div class=green draggable=true></div> <div class=blue ondragover="return false" ondrop="say('dropped')"></div>`
		box    = `<div class=green style="width: 200px; height: 200px; overflow: auto" onscrollend="say(scrollLeft + ',' + scrollTop)"><div style="width: 2000px; height: 2000px"></div></div>`
		long   = `<div style="width: 3000px; height: 3000px"></div><script>onscrollend = () => say(scrollX + "," + scrollY)</script>`
		slow   = `<script>onkeydown = () => setTimeout(() => say("late"), 1400)</script>`
		slower = `<script>onkeydown = () => setTimeout(() => say("late"), 4500)</script>`
		next   = `<a class=green href="/next"></a><script>onpageshow = () => history.length > 2 && say("back")</script>`
		keys   = `<script>onkeydown = (e) => e.key.length == 1 && say((e.ctrlKey || e.metaKey ? "ctrl-" : "") + e.key)</script>`
	)
	at := func(name string, more args) gemini.Reply {
		if more == nil {
			more = args{}
		}
		more["at"] = green
		return gemini.Call(name, more)
	}
	enter := gemini.Call("press_key", args{"key": "RETURN"})
	type replies = []gemini.Reply
	for name, test := range map[string]struct {
		page    string
		replies replies
		want    string
	}{
		"click":              {button, replies{at("click", nil)}, "click1"},
		"click_at":           {button, replies{at("click_at", nil)}, "click1"},
		"double_click":       {button, replies{at("double_click", nil)}, "click1 click2"},
		"triple_click":       {button, replies{at("triple_click", nil)}, "click1 click2 click3"},
		"middle_click":       {button, replies{at("middle_click", nil)}, "button1"},
		"right_click":        {button, replies{at("right_click", nil)}, "button2"},
		"move":               {hover, replies{at("move", nil)}, "over"},
		"hover_at":           {hover, replies{at("hover_at", nil)}, "over"},
		"mouse_down and up":  {drag, replies{at("mouse_down", nil), gemini.Call("mouse_up", args{"at": blue})}, "down up"},
		"drag_and_drop":      {html5, replies{gemini.Call("drag_and_drop", args{"start": green, "end": blue})}, "dropped"},
		"legacy drag":        {drag, replies{at("drag_and_drop", args{"destination": blue})}, "down up"},
		"type":               {field, replies{gemini.Call("type", args{"text": "é1", "press_enter": true})}, "sent oldé1"},
		"type and press_key": {field, replies{gemini.Together(at("type", args{"text": "er"}), enter)}, "sent older"},
		"type_text_at":       {field, replies{at("type_text_at", args{"text": "new"}), enter}, "sent new"},
		"type_text_at keeps": {field, replies{at("type_text_at", args{"text": "er", "clear_before_typing": false, "press_enter": true})}, "sent older"},
		"hotkey":             {keys, replies{gemini.Call("hotkey", args{"keys": []string{"ctrl", "K"}})}, "ctrl-k"},
		"key_combination":    {keys, replies{gemini.Call("key_combination", args{"keys": "Control+K"})}, "ctrl-k"},
		"keys as a list":     {keys, replies{gemini.Call("key_combination", args{"keys": []string{"Control", "k"}})}, "ctrl-k"},
		"key_down and up": {
			button, replies{gemini.Together(gemini.Call("key_down", args{"key": "shift"}), at("click", nil), gemini.Call("key_up", args{"key": "Shift_L"}), at("click", nil))},
			"click1shift click1",
		},
		"scroll":           {box, replies{at("scroll", args{"direction": "down"})}, "0,300"},
		"scroll_at":        {box, replies{at("scroll_at", args{"direction": "right", "magnitude": 500})}, "320,0"},
		"scroll_document":  {long, replies{gemini.Call("scroll_document", args{"direction": "down"})}, "0,350"},
		"wait":             {slow, replies{gemini.Together(enter, gemini.Call("wait", args{"seconds": 1.5}))}, "late"},
		"wait_5_seconds":   {slower, replies{gemini.Together(enter, gemini.Call("wait_5_seconds", nil))}, "late"},
		"navigate":         {"", replies{gemini.Call("navigate", args{"url": "/next"})}, "next"},
		"search":           {"", replies{gemini.Call("search", nil)}, "next"},
		"go_back":          {next, replies{at("click", nil), gemini.Call("go_back", nil)}, "back"},
		"go_forward":       {next, replies{gemini.Together(at("click", nil), gemini.Call("go_back", nil)), gemini.Call("go_forward", nil)}, "next"},
		"select_option":    {`<select class=green onchange="say(value)"><option>Red<option>Blue</select>`, replies{at("select_option", args{"options": []string{"Blue"}})}, "Blue"},
		"upload_files":     {`<label class=green><input type=file hidden onchange="say(files[0].name)"></label>`, replies{at("upload_files", args{"files": []string{"a.txt"}})}, "a.txt"},
		"answer to dialog": {`<button class=green onclick="say(prompt('Name?'))"></button>`, replies{gemini.Call("answer_next_dialog", args{"accept": true, "text": "Ann"}), at("click", nil)}, "Ann"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newFixture(t, logPage+test.page, test.replies...)
			r.site.Set("/next", logPage+"<script>say('next')</script>")
			r.Write("a.txt", "")
			r.run("goal: Do it with a.txt\nmode: computer\nreplay: false\nuntil: 'text(\"#log\") == \"log: "+test.want+"\"'", "vision: {search_url: /next}").Passes()
			r.wantCalls(strings.TrimSpace(strings.Repeat("computer ", len(test.replies))))
		})
	}
}

func TestCallsThatOnlyLookAndCallsThatMakeNoSense(t *testing.T) {
	t.Parallel()
	r := newFixture(t, savePage,
		gemini.Together(gemini.Call("open_web_browser", nil), gemini.Call("take_screenshot", nil), gemini.Call("current_state", nil)),
		gemini.Together(gemini.Call("teleport", nil), gemini.Point()), gemini.Call("click", args{"x": "left"}), gemini.Call("search", nil),
		gemini.Call("go_forward", nil), gemini.Call("upload_files", args{"at": green, "files": "flow.yaml"}),
		gemini.Point(), gemini.Say("Done"), gemini.Yes("Saved"))
	r.run(byPointer).Passes()
	r.wantHits("save")
	if looked := r.model.Requests()[1]; len(looked.Pictures()) != 4 || strings.Count(looked.Newest(), "url:"+r.site.URL) != 3 {
		t.Errorf("three looks were answered with %d pictures in all, and:\n%s", len(looked.Pictures()), looked.Newest())
	}
	r.wantTold(2, `no function named "teleport"`, "an earlier call of this turn failed")
	r.wantTold(3, "x must be a number")
	r.wantTold(4, "use navigate")
	r.wantTold(5, "no later page")
	r.wantTold(6, "not a file that the goal names")
}

// changeDuring lets the page run its script while the model thinks about its reply.
func (r *fixture) changeDuring(reply gemini.Reply) gemini.Reply {
	asked, changed := make(chan struct{}), make(chan struct{})
	r.site.Handle("/asked", func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-asked:
		case <-request.Context().Done():
		}
	})
	r.site.Handle("/changed", func(http.ResponseWriter, *http.Request) { close(changed) })
	return func(request *gemini.Request) gemini.Response {
		close(asked)
		<-changed
		return reply(request)
	}
}

func TestNothingIsClickedOnAStalePicture(t *testing.T) {
	t.Parallel()
	const rows = `<table id=list><tr><td>PO-2<td><button class=green onclick="hit('2'); out.textContent = 'Saved'">Cancel</button></table><p id=out></p>`
	for name, change := range map[string]string{
		"another row slides in": `list.insertRow(0).innerHTML = "<td>PO-1<td><button class=blue onclick=hit(1)>Cancel</button>"`,
		"an overlay opens":      `document.body.insertAdjacentHTML("afterbegin", "<button class=blue style='width: 600px; height: 90px' onclick=hit(1)>Buy</button>")`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newFixture(t, rows+`<script>fetch("/asked").then(() => { `+change+`; fetch("/changed") })</script>`)
			r.model.Script(r.changeDuring(gemini.Point()), gemini.Point())
			r.run(byPointer + untilSaved).Passes()
			r.wantHits("2")
			r.wantTold(1, "the page changed")
		})
	}
}

func TestPointsHoldInFramesAndOnDevices(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<div style="height: 300px"></div><iframe src="/inner" style="margin-left: 400px; height: 300px"></iframe>`, gemini.Point(), gemini.Say("Done"), gemini.Yes("Saved"))
	r.site.Set("/inner", paint+savePage)
	r.Run("browser: {device: Pixel 7}\nsteps:\n  - goto: /\n  - {goal: Save, mode: computer}").Passes()
	r.wantHits("save")
}

func TestHeldKeysAreReleasedWhenTheGoalEnds(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<button onclick="hit(event.shiftKey)">Go</button><script>onkeydown = () => document.title = "down"</script>`, gemini.Call("key_down", args{"key": "Shift"}))
	r.Run(small + "steps:\n  - goto: /\n  - {goal: Hold, mode: computer, until: page.title == 'down'}\n  - click: button").Passes()
	r.wantHits("false")
}

func TestClickedPointIsMarkedInASavedPicture(t *testing.T) {
	t.Parallel()
	outcome := newFixture(t, savePage, gemini.Point()).run(byPointer + untilSaved).Passes()
	marked := lastStep(outcome).Pictures[0]
	content, err := os.ReadFile(filepath.Join(outcome.Out, marked.Path))
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	x, y := int(marked.Point.X), int(marked.Point.Y)
	onPoint, _, _, _ := picture.At(x, y).RGBA()
	beside, _, _, _ := picture.At(x+30, y).RGBA()
	if onPoint>>8 != 0xe1 || beside != 0 {
		t.Errorf("at %d,%d there is no red mark on the green button", x, y)
	}
}

func TestNothingIsDroppedOnAStalePicture(t *testing.T) {
	t.Parallel()
	r := newFixture(t, `<div class=green onmousedown="hit('down')">Card</div> <div class=blue id=lane>Done</div>
		<script>fetch("/asked").then(() => { lane.textContent = "Trash"; fetch("/changed") })</script>`)
	r.model.Script(r.changeDuring(gemini.Call("drag_and_drop", args{"start": green, "end": blue})))
	r.run(byPointer + "max_turns: 1").Fails("the page changed")
	r.wantHits()
}
