// Stands in for the driver's cli.js. playwright-go first starts it only to ask for its
// version, and the real one would load its whole bundle to answer.
if (process.argv[2] === "--version") {
  console.log("Version " + require("../core/package/package.json").version);
} else {
  require("../core/package/cli.js");
}
