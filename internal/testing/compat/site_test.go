package compat

import (
	"fmt"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rpa/rpa/internal/testing/flowtest"
)

// serveShop starts the site as the project's proxy. A journal holds a hash of the base URL, which therefore must
// not depend on a free port.
func serveShop(env *testscript.Env) error {
	site := flowtest.SetUpScript(env)
	site.Set("/login", `<label>Password <input type=password></label><button onclick="document.cookie = 'in=yes'">Log in</button>`)
	site.Set("/code", `<label>Code <input id=code></label><button onclick="hit(code.value); document.title = 'Verified'">Verify</button>`)
	site.Set("/pay", payPage(""))
	site.Set("/box", `<div id=box style="width: 40px; height: 20px; background: teal"></div>`)
	env.Setenv("RPA_BASE_URL", "http://shop.test")
	env.Setenv("SHOP_PASSWORD", "orange-crate-42")
	return os.WriteFile(env.WorkDir+"/rpa.yaml", fmt.Appendf(nil, "timeout: 30s\nbrowser: {proxy: {server: %q}}\n", site.URL), 0o600)
}

func payPage(noReceiptFor string) string {
	return `<label>Reference <input id=ref></label><p id=receipt></p>
		<button onclick="hit(ref.value); if (ref.value != '` + noReceiptFor + `') receipt.textContent = 'Paid ' + ref.value">Pay</button>`
}

// address FIELD BUTTON: serve the address form with these ids.
func cmdAddress(ts *testscript.TestScript, _ bool, ids []string) {
	flowtest.ScriptSite(ts).Set("/address", fmt.Sprintf(`<h1>Address</h1><label>City <input id=%s></label>
		<button id=%s onclick="hit(document.querySelector('input').value + ',' + document.cookie)">Save</button>`, ids[0], ids[1]))
}

// noreceipt REFERENCE: take this payment, but never confirm it.
func cmdNoReceipt(ts *testscript.TestScript, _ bool, args []string) {
	flowtest.ScriptSite(ts).Set("/pay", payPage(args[0]))
}

// await NAME: wait until the last call of hit has this name.
func cmdAwait(ts *testscript.TestScript, _ bool, name []string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if hits := flowtest.ScriptSite(ts).Hits(); len(hits) > 0 && hits[len(hits)-1] == name[0] {
			return
		} else if time.Now().After(deadline) {
			ts.Fatalf("the page saw only %q", hits)
		}
	}
}
