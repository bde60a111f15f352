// Stands in for the driver's cli.js, to start it sooner.

const fs = require("fs");
const path = require("path");
const core = path.join(__dirname, "..", "core", "package");

/**
 * Keeps V8's compiled code for the driver's bundles between runs, which Node 20 cannot do by itself.
 * It is written as the driver exits, so that it holds the functions that a run really calls.
 */
function cacheCompiledCode() {
  const Module = /** @type {any} */ (require("module"));
  const compile = Module.prototype._compile;
  /** @this {NodeModule} @param {string} source @param {string} filename */
  Module.prototype._compile = function (source, filename) {
    if (!filename.endsWith("Bundle.js")) return compile.call(this, source, filename);
    const cacheFile = `${filename}.${process.version}-${process.arch}.cache`;
    const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
    const script = new (require("vm").Script)(Module.wrap(source), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) process.on("exit", () => save(cacheFile, script));
    const folder = path.dirname(filename);
    return script.runInThisContext().call(this.exports, this.exports, Module.createRequire(filename), this, filename, folder);
  };
}

/** @param {string} cacheFile @param {import("vm").Script} script */
function save(cacheFile, script) {
  const partial = `${cacheFile}.${process.pid}`;
  try {
    const file = fs.openSync(partial, "w");
    fs.writeFileSync(file, script.createCachedData());
    // V8 does not check a cache's content, so it must be whole even after a power cut.
    fs.fsyncSync(file);
    fs.closeSync(file);
    fs.renameSync(partial, cacheFile);
  } catch {
    // A folder that is read-only or full only makes the next start slower.
    fs.rm(partial, () => {});
  }
}

/** Leaves nothing behind, however rpa ends: its end closes this process's input. See temp.go. */
function tidyUp() {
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
  console.log("Version " + require(path.join(core, "package.json")).version);
} else {
  if (process.argv[2] === "run-driver") {
    tidyUp();
    cacheCompiledCode();
  }
  require(path.join(core, "cli.js"));
}
