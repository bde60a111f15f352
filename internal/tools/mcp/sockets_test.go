package mcp_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/rpa/rpa/internal/testing/flowtest"
	"github.com/rpa/rpa/internal/tools/mcp"
)

// echo takes the last subprotocol that is offered, sends six bytes back, and closes with the code 4001.
var echo = websocket.Server{
	Handshake: func(config *websocket.Config, _ *http.Request) error {
		config.Protocol = config.Protocol[max(len(config.Protocol)-1, 0):]
		return nil
	},
	Handler: func(socket *websocket.Conn) {
		socket.PayloadType = websocket.BinaryFrame
		_, _ = io.CopyN(socket, socket, 6)
		_ = socket.WriteClose(4001)
		_, _ = io.Copy(io.Discard, socket)
	},
}

// talk gives the subprotocol, the bytes and the close code that a socket got.
const talk = `function talk(address, Socket = WebSocket) {
	return new Promise((done) => {
		const socket = Object.assign(new Socket(address, ["old", "new"]), {binaryType: "arraybuffer"}), got = [];
		socket.onopen = () => [[0, 255], [1, 2], [3, 128]].forEach((bytes) => socket.send(new Uint8Array(bytes)));
		socket.onmessage = ({data}) => got.push(...new Uint8Array(data));
		socket.onclose = ({code}) => done(code === 1006 ? "refused" : socket.protocol + " " + got + " " + code);
	});
}`

func TestWebSocketsStayWithinTheLimits(t *testing.T) {
	flowtest.NeedsBrowser(t)
	t.Parallel()
	var reached atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		echo.ServeHTTP(w, r)
	}))
	defer other.Close()
	fill := strings.NewReplacer("TALK", talk, "OTHER", strings.Replace(other.URL, "http", "ws", 1)).Replace
	site := flowtest.Serve(t, flowtest.Pages{
		"/inner": fill(`<script>TALK; talk("OTHER").then((got) => (opener ?? parent).postMessage(got, "*"))</script>`),
		"/": fill(`<script>TALK; const first = talk("OTHER")</script><body><script>
const heard = (from, start) => new Promise((done) => { from.onmessage = ({data}) => done(data); start?.() });
const frame = (settings) => document.body.appendChild(Object.assign(document.createElement("iframe"), settings));
(async () => {
	const got = [await first, await frame().contentWindow.eval(talk + "; talk('OTHER')"),
		await heard(window, () => frame({src: "/inner"}).contentWindow.name = "used before it loads"),
		await heard(window, () => frame({src: "/inner", sandbox: "allow-scripts"})),
		await heard(window, () => open("/inner")),
		await open().eval(talk + "; talk('OTHER')"),
		await talk("OTHER".replace("ws", "http"), class extends WebSocket.prototype.constructor {}),
		await new WebSocketStream("OTHER").opened.then(() => first, () => "refused")];
	document.title = "own: " + await talk("/echo") + ", other: " + [...new Set(got)].join(" or ");
})()</script>`),
	})
	site.Handle("/echo", echo.ServeHTTP)
	const echoed = "new 0,255,1,2,3,128 4001"
	visit := func(fromOther, warning string, origins ...string) {
		a := connect(t, mcp.Options{Dir: t.TempDir(), Origins: origins}, nil)
		a.call("open", args{"url": "about:blank"})
		a.step("- goto: "+site.URL+"\n- assert: page.title != ''", "own: "+echoed+", other: "+fromOther+`"`, warning)
		a.call("close", nil, "Closed")
	}

	visit("refused", "requests to "+other.URL+" were blocked", site.URL)
	if n := reached.Load(); n > 0 {
		t.Errorf("%d sockets reached an origin that is not allowed", n)
	}
	visit(echoed, "!were blocked", site.URL, other.URL)
}
