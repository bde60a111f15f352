// Writes and runs a flow through the TypeScript SDK. Arguments: the SDK's folder, the site's address, and the server's command line.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";

const [sdk, site, command, ...args] = process.argv.slice(2);
const require = createRequire(path.join(path.resolve(sdk), "index.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "test", version: "1" });
// A line on the server's output that is no message of the protocol ends up here.
client.onerror = (error) => assert.fail(error);
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

let progress = 0;
async function call(name, given, wanted) {
  const result = await client.callTool({ name, arguments: given }, undefined, { timeout: 120_000, onprogress: () => progress++ });
  assert.match(result.content[0].text, wanted);
  assert.ok(!JSON.stringify(result).includes(process.env.PASSWORD));
  return result;
}

assert.ok(client.getInstructions().length < 4096);
assert.match(client.getInstructions(), /secrets\.PASSWORD/);
assert.equal((await client.listTools()).tools.length, 8);
await call("reference", { topic: "fill" }, /Replace a field's content/);
await call("open", { url: `${site}/login`, flow: "flows/login.yaml" }, /\{role: button, name: Log in, exact: true\}/);
const steps = `- fill: {label: Password, value: "\${{ secrets.PASSWORD }}"}
- click: {role: button, name: Log in}
- assert: text("h1") == "Orders"`;
await call("step", { steps }, /Step 4 passed/);
const { content } = await call("observe", { picture: true }, /heading "Orders"/);
assert.equal(Buffer.from(content[1].data, "base64").toString("latin1", 1, 4), "PNG");
await call("save", {}, /Saved/);
await call("close", {}, /Closed/);
await call("validate", {}, /valid: flows.login\.yaml/);
await call("run", { flow: "flows/login.yaml" }, /status is passed/);
assert.ok((await call("step", { step: "back" }, /step/)).isError);
assert.ok(progress >= 8);
await client.close();
