// One flow: a form made from its inputs, and its latest runs.

/** The text that an input's field starts with. @param {ApiInput} input */
function defaultText({ default: value }) {
  if (value === undefined || value === null) return "";
  const isLines = Array.isArray(value) && value.every((item) => typeof item === "string" && /^[^\s[](.*\S)?$/.test(item));
  return isLines ? value.join("\n") : typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** @param {ApiInput} input @param {boolean} required */
function inputField(input, required) {
  const text = defaultText(input);
  const format = { list: "One item on each line.", object: 'As JSON, such as {"name": "value"}.' }[input.type];
  const control = input.secret ? having(make("input", ""), { type: "password", autocomplete: "new-password" })
    : input.type === "boolean" ? dropDown([...(text ? [] : [["", "Choose…"]]), ["true", "Yes"], ["false", "No"]], text)
    : format || text.includes("\n") ? having(make("textarea", "", text), { rows: 3 })
    : having(make("input", ""), { defaultValue: text, autocomplete: "off" });
  Object.assign(control, { name: `input-${input.name}`, required });
  return field(control.name, labelText(input.name), factsText(input.description, format, input.secret && "It is not stored."), control, !required && !text);
}

/**
 * What was typed, as text for the server to read. A field that was left as it was is not sent, so that a table's column can give it.
 * @param {ApiInput[]} inputs @param {FormData} form
 */
function typedInputs(inputs, form) {
  return Object.fromEntries(inputs.flatMap((input) => {
    const text = String(form.get(`input-${input.name}`) ?? "");
    if (text === defaultText(input)) return [];
    const isLines = input.type === "list" && !text.trim().startsWith("[");
    return [[input.name, isLines ? text.split("\n").map((line) => line.trim()).filter(Boolean) : text]];
  }));
}

/** The key and the inputs. A key may spell an input in another way, and is then the same column. @param {ApiFlow} flow */
function tableColumns(flow) {
  const key = flow.table?.key ?? "";
  /** @param {string} name */
  const folded = (name) => name.normalize().toLowerCase().replace(/[\s_\p{Pd}\p{Cf}]/gu, "");
  return [key || [], flow.inputs.filter((input) => !input.secret && folded(input.name) !== folded(key)).map((input) => input.name)].flat();
}

/** @param {ApiFlow} flow @param {boolean} chosen whether a file is @param {() => void} remove */
function tableField(flow, chosen, remove) {
  const columns = tableColumns(flow);
  const template = having(make("a", "", "Download an empty table"), {
    href: `data:text/csv;charset=utf-8,${encodeURIComponent(`\ufeff${columns.join(",")}\r\n`)}`, download: `${flow.name}.csv`,
  });
  const help = make("span", "", "An Excel or CSV file. The flow runs once for each row",
    columns.length > 0 ? [`, and reads the columns ${columns.join(", ")}. `, template, "."] : ".",
    chosen && " Where it has a column, that counts instead of a value typed here.",
    !chosen && flow.table?.file && ` Without one, it uses ${flow.table.file}.`);
  const picker = having(make("input", ""), { type: "file", name: "table", accept: ".xlsx,.csv,.tsv,.json,.jsonl,.ndjson,.yaml,.yml" });
  const whole = field("table", flow.table?.file ? "Table" : "Or many at once, from a table", help, picker, !!flow.table?.file);
  if (chosen) whole.append(having(make("button", "", "Remove the table"), { type: "button", onclick: remove }));
  return whole;
}

/** Names an input by its label, where the server names it with the flow's file. @param {ReportFailure} failure */
function aboutField(failure) {
  return { ...failure, message: failure.message.replace(/^.*?\.ya?ml: input (\S+):/, (_, name) => `${labelText(name)}:`) };
}

/** crypto.randomUUID is missing on a page that is not served over TLS or from loopback. */
function newRequestKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {string} file @returns {PageScreen} */
function formScreen(file) {
  /** @type {ApiFlow | undefined} */
  let flow;
  /** @type {ApiRun[]} */
  let runs = [];
  /** @type {ReportFailure[]} */
  let failures = [];
  // The key stays until the form changes, so that sending it again gives the same run.
  let requestKey = newRequestKey(), hasTable = false;
  const picker = () => /** @type {HTMLInputElement | null} */ (part("table"));

  function changed() {
    requestKey = newRequestKey();
    hasTable = !!picker()?.value;
    redraw();
  }

  function removeTable() {
    Object.assign(picker() ?? {}, { value: "" });
    picker()?.focus();
    changed();
  }

  /** @param {ApiFlow} flow @param {FormData} form */
  async function start(flow, form) {
    failures = [];
    const inputs = typedInputs(flow.inputs, form), table = picker()?.files?.[0], upload = new FormData();
    if (table) {
      // A browser cannot read a file that was saved again after it was chosen.
      const content = await table.arrayBuffer().catch(() => {
        removeTable();
        throw new Refusal({ error: { message: `${table.name} has changed or moved since you chose it`, hint: "choose it again" } });
      });
      upload.append("flow", file);
      upload.append("inputs", JSON.stringify(inputs));
      upload.append("table", new Blob([content]), table.name);
    }
    const run = await post("runs", table ? upload : { flow: file, inputs }, { "Idempotency-Key": requestKey });
    location.hash = `#/${runPath(run.id)}`;
    return "";
  }

  /** @param {ApiFlow} flow */
  function startForm(flow) {
    const fromTable = hasTable || !!flow.table?.file;
    const fields = flow.inputs.map((input) => inputField(input, input.required && (!fromTable || !!input.secret)));
    const table = flow.table && tableField(flow, hasTable, removeTable);
    const form = make("form", "card",
      flow.table?.file ? [table, fields.length > 0 && make("details", "field", make("summary", "", "Values for columns that the table lacks"), fields)] : [...fields, table],
      !table && fields.length === 0 && make("p", "quiet", "There is nothing to fill in."),
      having(make("div", "", failures.map(problemBox)), { role: "alert" }),
      make("div", "actions", sendButton("Start", "main")));
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      const values = new FormData(/** @type {HTMLFormElement} */ (event.target));
      send(() => start(flow, values), (found) => (failures = found.map(aboutField)));
    };
    return having(form, { oninput: changed, onsubmit });
  }

  return {
    tab: "",
    async load() {
      const [flows, latest] = await Promise.all([getFlows(), getRuns({ flow: file, limit: "5" })]);
      [flow, runs] = [flows.find((other) => other.file === file), latest.runs];
    },
    draw: () => [
      heading(flow?.name || file, factsText(flow?.description, flow?.schedule && scheduleText(flow.schedule), flow?.next_run && `Next run ${whenText(flow.next_run)}`)),
      flow ? flowErrors(flow) || startForm(flow) : emptyBox("This flow is no longer in the server's folder."),
      flow?.warnings.length && make("details", "", make("summary", "quiet", `${countText(flow.warnings.length, "warning")} for the flow's author`),
        flow.warnings.map((warning) => noteBox("refused", placeText(warning), factsText(warning.message, warning.hint)))),
      section("Latest runs", listOf(runs.map(runItem)), runs.length > 0 && link(`runs${queryOf({ flow: file })}`, "", "All runs of this flow")),
    ],
  };
}
