// What the report and the page of rpa serve are both built from. A run's text only ever becomes text nodes.

/**
 * In the order that flows are listed.
 * @type {Record<string, {word: string, sign: string}>}
 */
const statusStyles = {
  failed: { word: "Failed", sign: "✕" },
  in_doubt: { word: "In doubt", sign: "?" },
  error: { word: "Errored", sign: "!" },
  interrupted: { word: "Interrupted", sign: "■" },
  passed: { word: "Passed", sign: "✓" },
  skipped: { word: "Skipped", sign: "–" },
};

/**
 * Makes an element, leaving out the content that is empty.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(ReportContent | ReportContent[])} content
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of content.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} status */
function styleOf(status) {
  return statusStyles[status] ?? { word: status, sign: "?" };
}

/** @param {string} status */
function statusSign(status) {
  const sign = make("span", `sign ${status}`, styleOf(status).sign);
  sign.setAttribute("role", "img");
  sign.setAttribute("aria-label", styleOf(status).word);
  sign.title = styleOf(status).word;
  return sign;
}

/** @param {number} ms */
function timeText(ms) {
  const seconds = Math.floor(ms / 1000);
  if (ms < 1000) return `${ms} ms`;
  if (seconds < 60) return `${(ms / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** @param {number} n @param {string} noun */
function countText(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {...(string | number | false | null | undefined)} parts */
function factsText(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/**
 * An address inside the results folder, whatever the path holds.
 * @param {string} path
 */
function addressOf(path) {
  return "./" + path.split("/").filter((part) => part !== "..").map(encodeURIComponent).join("/");
}

/** @param {string} path @param {ReportContent} content */
function fileLink(path, content) {
  return Object.assign(make("a", "", content), { href: addressOf(path), target: "_blank" });
}

/** @param {[string, ReportContent][]} pairs */
function pairList(pairs) {
  const filled = pairs.filter(([, content]) => content || content === "");
  return filled.length > 0 && make("dl", "", filled.flatMap(([label, content]) => [make("dt", "", label), make("dd", "", content)]));
}

/** @param {string} kind @param {string} heading @param {...ReportContent} content */
function noteBox(kind, heading, ...content) {
  return make("div", `note ${kind}`, make("b", "", heading), " ", content);
}

/** @param {ReportFailure} failure */
function sourceLine({ snippet, line, col, width }) {
  if (!snippet) return null;
  const characters = [...snippet];
  const start = col ? col - 1 : characters.length;
  const end = start + (width || 1);
  /** @param {number} from @param {number} [to] */
  const cut = (from, to) => characters.slice(from, to).join("");
  return make("pre", "", make("span", "quiet", `${line} │ `), cut(0, start), make("mark", "", cut(start, end)), cut(end));
}

/** @param {ReportFailure} failure */
function placeText({ file, line, col }) {
  return [file, line, col].filter(Boolean).join(":");
}

/** @param {ReportFailure} failure @param {ReportContent} [screenshot] */
function failureBox(failure, screenshot) {
  return make("div", "note failed",
    make("b", "", failure.message), " ", make("span", "quiet", placeText(failure)),
    sourceLine(failure),
    pairList([
      ...(failure.details ?? []).map(({ label, text }) => /** @type {[string, string]} */ ([label, text])),
      ["screenshot", screenshot],
      ["hint", failure.hint],
    ]));
}
