// Stands in for the driver's cli.js, to start it sooner and smaller, to run rpa's scripts in an isolated world, and to end it cleanly.

const fs = require("fs");
const path = require("path");
const core = path.join(__dirname, "..", "core", "package");
const { version } = require(path.join(core, "package.json"));
const isolated = "/*rpa:isolated*/";

// The amendments match the source of the version that engines.go pins. rpa refuses to start any other.
/** @type {Record<string, [string | RegExp, string][]>} */
const amendments = {
  "coreBundle.js": [
    // The command line and the tools for agents are never loaded.
    ["\ninit_coreBundle();", "\ninit_utils(); init_driver(); runDriver();"],
    // Chromium's quick PNG encoder halves the time of a screenshot, for a file a third larger. The driver has no option for it.
    ['"Page.captureScreenshot", {', "$& optimizeForSpeed: true,"],
    // The driver would wait for a page's fonts, and with them for every image and frame, without limit. See fontsLoaded in page/fonts.js.
    ["!process.env.PW_TEST_SCREENSHOT_NO_FONTS_READY", "false"],
    // The driver lets a proxy's login replace the site's, and gives it to whoever asks. Each gets its own, and one try at it.
    ['[{ username, password: password || "" }];', '[...(this._options.httpCredentials ?? []), { username, password: password || "", origin: "proxy" }];'],
    [/const credentials = (findMatchingHttpCredentials\(this._credentials .*\));\s+if \(this._attemptedAuthentications([^]*?)this._attemptedAuthentications/,
      `const forProxy = event.authChallenge.source === "Proxy";
      const credentials = forProxy ? this._credentials?.find(({ origin }) => origin === "proxy") : $1;
      const attempted = forProxy ? (this._attemptedAtProxy ??= new Set()) : this._attemptedAuthentications;
      if (attempted$2attempted`],
    // The driver keeps an isolated world for its own scripts, and has no option to run a client's there. See Isolated in engines.go.
    ['const worldName = world === "utility" ?', `const worldName = world === "utility" || initScript.source.includes("${isolated}") ?`],
    [/async _evaluateExpression(Handle)?\(expression2, options = \{\}, arg2\) \{/g, `$& if (expression2.startsWith("${isolated}")) options = { ...options, world: "utility" };`],
    // Every context gets the same large script, which Go sends only once. See SameAsBefore in engines.go.
    ["this.source = `(() => {\n      ${source14}", `if (source14 === "/*rpa:same*/") source14 = globalThis.rpaScript;
      else if (source14.startsWith("${isolated}")) globalThis.rpaScript ??= source14;
      $&`],
    // An isolated call with no handles needs none of the driver's own serializer, which costs a round trip in each new document.
    ["this._contextId = contextPayload.id;", "$& this._uniqueId = contextPayload.uniqueId;"],
    ["const value2 = await context.evaluateExpression(expression2, options, arg2);", `if (expression2.startsWith("${isolated}") && arg2 == null) {
      const { result, exceptionDetails } = await context.raceAgainstContextDestroyed(context.delegate._client.send("Runtime.evaluate", {
        expression: expression2, uniqueContextId: context.delegate._uniqueId, returnByValue: true, awaitPromise: true, userGesture: true,
      }).catch(rewriteError));
      if (exceptionDetails) throw new Error(getExceptionMessage(exceptionDetails));
      return result.value;
    }
    $&`],
  ],
  // From zod on, the libraries serve only those tools, and they build hundreds of schemas as they load.
  "utilsBundle.js": [[/\/\/ node_modules\/zod\/[^]*?(?=\/\/ packages\/playwright-core\/src\/utilsBundle\.ts)/, ""]],
};

/** @param {string} filename */
function amended(filename) {
  const changes = amendments[path.basename(filename)] ?? [];
  return changes.reduce((source, [from, to]) => source.replace(from, to), fs.readFileSync(filename, "utf8"));
}

/**
 * Keeps V8's compiled code for the driver's bundles between runs, which Node 20 cannot do by itself.
 * It is written as the driver exits, so that it holds the functions that a run really calls.
 */
function cacheCompiledCode() {
  const Module = /** @type {any} */ (require("module"));
  const load = Module._extensions[".js"];
  /** @param {NodeModule} module @param {string} filename */
  Module._extensions[".js"] = (module, filename) => {
    if (!filename.endsWith("Bundle.js")) return load(module, filename);
    const cacheFile = `${filename}.${process.version}-${process.arch}.cache`;
    const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
    const script = new (require("vm").Script)(narrowSource(filename, Module.wrap), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) process.on("exit", () => save(cacheFile, () => script.createCachedData()));
    script.runInThisContext().call(module.exports, module.exports, Module.createRequire(filename), module, filename, path.dirname(filename));
  };
}

/**
 * V8 keeps a script's source for good, at two bytes a character if any one needs that. So a copy in ASCII is kept.
 * @param {string} filename
 * @param {(source: string) => string} wrap
 */
function narrowSource(filename, wrap) {
  const copy = `${filename}.ascii.cache`;
  if (fs.existsSync(copy)) return fs.readFileSync(copy, "latin1");
  const source = wrap(amended(filename)).replace(/[^\0-\x7f]/g, (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"));
  save(copy, () => source);
  return source;
}

/** @param {string} cacheFile @param {() => any} content text or bytes */
function save(cacheFile, content) {
  const partial = `${cacheFile}.${process.pid}`;
  try {
    const file = fs.openSync(partial, "w");
    fs.writeFileSync(file, content());
    // Nothing checks a cache's content, so it must be whole even after a power cut.
    fs.fsyncSync(file);
    fs.closeSync(file);
    fs.renameSync(partial, cacheFile);
  } catch {
    // A folder that is read-only or full only makes the next start slower.
    fs.rm(partial, () => {});
  }
}

/** Chromium reads only the last of a repeated switch, so the features that rpa lists are joined to the driver's own. */
function joinFeatureLists() {
  const processes = /** @type {any} */ (require("child_process"));
  const spawn = processes.spawn;
  /** @param {string} command @param {string[]} args @param {object} options */
  processes.spawn = (command, args, options) => {
    for (const name of Array.isArray(args) ? ["--disable-features=", "--enable-features="] : []) {
      const lists = args.filter((arg) => arg.startsWith(name)).map((arg) => arg.slice(name.length));
      if (lists.length > 1) args = [...args.filter((arg) => !arg.startsWith(name)), name + lists.join(",")];
    }
    return spawn(command, args, options);
  };
}

/** Leaves nothing behind, however rpa ends: its end closes this process's input. See temp.go. */
function cleanUpOnExit() {
  const folder = `${process.env.RPA_DRIVER_TEMP}-${process.pid}`;
  fs.mkdirSync(folder, { mode: 0o700 });
  require("os").tmpdir = () => folder;
  process.stdout.on("error", () => {});
  process.stdin.on("close", () => {
    // Added this late, it follows the driver's own exit handler, which kills a browser that is still there.
    process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    // The driver would wait half a minute for a browser that hangs.
    setTimeout(() => process.exit(), 2000);
  });
  // With these the driver logs every message, secrets included, or waits for a person.
  for (const name of ["DEBUG", "DEBUG_FILE", "PWDEBUG"]) delete process.env[name];
}

if (process.argv[2] === "--version") {
  // playwright-go first starts the driver only to ask this, and the real one would load everything to answer.
  console.log("Version " + version);
} else if (process.argv[2] === "run-driver") {
  cleanUpOnExit();
  joinFeatureLists();
  cacheCompiledCode();
  // The driver takes a stack trace for each message, in case it fails. rpa shows none of them.
  Error.stackTraceLimit = 0;
  for (const file of ["lib/bootstrap.js", "lib/coreBundle.js"]) require(path.join(core, file));
} else {
  require(path.join(core, "cli.js"));
}
