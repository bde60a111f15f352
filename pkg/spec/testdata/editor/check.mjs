// Proves the schemas with the language server that editors use.
// Usage: node check.mjs SERVER REPOSITORY
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [serverPath, root] = process.argv.slice(2).map((argument) => path.resolve(argument));
const server = spawn(process.execPath, [serverPath, "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
const waiting = new Map();
const uriOf = (...parts) => pathToFileURL(path.join(root, ...parts)).href;
const settings = {
  validate: true, hover: true, completion: true,
  // With these off, the server asks the network for nothing.
  schemaStore: { enable: false }, kubernetesCRDStore: { enable: false },
  schemas: { [uriOf("schemas", "flow.schema.json")]: "*.flow.yaml", [uriOf("schemas", "project.schema.json")]: "*.project.yaml" },
};

function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

const answerTo = (key) => new Promise((resolve) => waiting.set(key, resolve));

let lastID = 0;
function request(method, params) {
  send({ id: ++lastID, method, params });
  return answerTo(lastID);
}

function receive({ id, method, params, result }) {
  if (method === "workspace/configuration") {
    send({ id, result: params.items.map(({ section }) => (section === "yaml" ? settings : {})) });
    waiting.get(method)?.();
  } else if (method === "textDocument/publishDiagnostics") {
    waiting.get(params.uri)?.(params.diagnostics);
  } else if (!method) {
    waiting.get(id)?.(result);
  } else if (id !== undefined) {
    send({ id, result: null });
  }
}

let unread = Buffer.alloc(0);
server.stdout.on("data", (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.subarray(0, 40).toString())); ) {
    const end = header[0].length + Number(header[1]);
    if (unread.length < end) return;
    const message = JSON.parse(unread.subarray(header[0].length, end).toString());
    unread = unread.subarray(end);
    receive(message);
  }
});

let opened = 0;
async function open(text, uri = uriOf(`${++opened}.flow.yaml`)) {
  send({ method: "textDocument/didOpen", params: { textDocument: { uri, languageId: "yaml", version: 1, text } } });
  return { textDocument: { uri }, diagnostics: (await answerTo(uri)).map(({ message }) => message) };
}

/** Asks about the place that | marks in a flow. */
async function at(method, marked) {
  const lines = marked.slice(0, marked.indexOf("|")).split("\n");
  const { textDocument } = await open(marked.replace("|", ""));
  return request(method, { textDocument, position: { line: lines.length - 1, character: lines.at(-1).length } });
}

function flowFiles() {
  const inFolder = (folder) => readdirSync(path.join(root, folder), { recursive: true }).map((name) => path.join(folder, name));
  return ["flows", "examples", "internal/tools/demo", "pkg/spec/testdata"].flatMap(inFolder).filter((file) => {
    // The library's example has a verb of its own, which the published schema rightly lacks.
    if (!/\.ya?ml$/.test(file) || file.startsWith("examples/library/")) return false;
    const text = readFileSync(path.join(root, file), "utf8");
    return path.basename(file) === "rpa.yaml" || (/^steps:/m.test(text) && !/^jobs:/m.test(text));
  });
}

async function checkFlows() {
  const files = flowFiles();
  assert.ok(files.length > 10, "too few flows were found");
  await Promise.all(files.map(async (file) => {
    // The new name keeps a first line's relative $schema working, and gives a schema to a file without one.
    const uri = uriOf(file) + (path.basename(file) === "rpa.yaml" ? ".project.yaml" : ".flow.yaml");
    assert.deepEqual((await open(readFileSync(path.join(root, file), "utf8"), uri)).diagnostics, [], file);
  }));
  console.log(`no error in ${files.length} files`);
}

async function checkMistakes() {
  for (const [step, message] of [
    ["clik: a", /clik/], ["fill: {label: A}", /"value"/], ["click: {lable: A, text: B}", /lable/], ["timeout: 5s", /no verb/],
    ["{click: a, timeout: soon}", /duration/], ["click: {nth: 1}", /what to look for/], ["click: {text: A, label: B}", /./],
  ]) {
    const { diagnostics } = await open(`steps:\n  - ${step}\n`);
    assert.match(diagnostics.join("\n"), message, step);
    assert.ok(diagnostics.length <= 2, `${step} has the messages ${diagnostics}`);
  }
  console.log("mistakes are marked");
}

async function checkHelp() {
  for (const [marked, wanted] of [
    ["steps:\n  - |", ["click", "fill", "goal", "back"]],
    ["steps:\n  - fill:\n      |", ["label", "value", "within"]],
    ["steps:\n  - click:\n      role: |", ["button", "link"]],
    ["steps:\n  - tab: |", ["latest", "close"]],
    ["steps:\n  - goal: Pay\n    |", ["until", "mode"]],
  ]) {
    const labels = (await at("textDocument/completion", marked)).items.map(({ label }) => label);
    assert.deepEqual(wanted.filter((label) => !labels.includes(label)), [], `missing from the completions of ${marked}`);
  }
  assert.match((await at("textDocument/hover", "steps:\n  - cl|ick: a\n")).contents.value, /Click an element[^]*role: button/);
  assert.match((await at("textDocument/hover", "steps:\n  - fill: {la|bel: A, value: a}\n")).contents.value, /label of a form control/);
  console.log("verbs, keys and values are completed, and hovers explain them");
}

setTimeout(() => assert.fail("the language server did not answer"), 120_000).unref();
process.on("exit", () => server.kill());
const textDocument = { hover: { contentFormat: ["markdown"] } };
await request("initialize", { processId: process.pid, rootUri: uriOf(), capabilities: { workspace: { configuration: true }, textDocument } });
send({ method: "initialized", params: {} });
await answerTo("workspace/configuration");
await checkMistakes();
await checkFlows();
await checkHelp();
process.exit(0);
