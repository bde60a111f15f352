// The filters and the flows, of which only a page at a time is drawn.
// The filter, the search and the opened flow are kept in the address, so that Back, a reload and a copied link keep them.

const flowsOnAPage = 100;

/**
 * Failures first, then passes that need a review, then the rest.
 * @param {ReportFlow} flow
 */
function urgency(flow) {
  return 2 * Object.keys(statusStyles).indexOf(flow.status) + (flow.status === "passed" && !flow.healed && !flow.flaky ? 1 : 0);
}

function viewInAddress() {
  const view = new URLSearchParams(location.hash.slice(1));
  return { show: view.get("show") ?? "", search: view.get("search") ?? "", open: view.get("open") ?? "" };
}

/** @param {Partial<ReturnType<typeof viewInAddress>>} change */
function addressWith(change) {
  return "#" + new URLSearchParams(Object.entries({ ...viewInAddress(), ...change }).filter(([, value]) => value));
}

class FlowList {
  /** @param {ReportFlow[]} flows */
  constructor(flows) {
    this.flows = [...flows].sort((a, b) => urgency(a) - urgency(b));
    this.matches = this.flows;
    /** @type {Map<string, {button: HTMLButtonElement, flows: ReportFlow[]}>} */
    this.filters = new Map();
    /** @type {ReturnType<typeof viewInAddress> | undefined} */
    this.drawn = undefined;
    this.search = /** @type {HTMLInputElement} */ (part("search"));
    this.search.oninput = () => this.go("replaceState", { search: this.search.value, open: "" });
    part("more").onclick = () => this.drawMore()?.querySelector("summary")?.focus();
    addEventListener("popstate", () => this.draw());

    this.addFilter("All", "", () => true);
    for (const [status, { word }] of Object.entries(statusStyles)) this.addFilter(word, status, (flow) => flow.status === status);
    for (const trait of flowTraits) this.addFilter(trait.word, trait.kind, trait.holds);
    this.draw();
  }

  /**
   * Adds a filter's button, unless no flow would pass it.
   * @param {string} word @param {string} kind @param {(flow: ReportFlow) => boolean} holds
   */
  addFilter(word, kind, holds) {
    const flows = this.flows.filter(holds), name = word === "All" ? "" : word.toLowerCase();
    if (flows.length === 0) return;
    const button = make("button", kind, `${word} `, make("b", "", flows.length.toLocaleString("en")));
    button.onclick = () => this.go("pushState", { show: name, open: "" });
    this.filters.set(name, { button: part("filters").appendChild(button), flows });
  }

  /** @param {"pushState" | "replaceState"} how @param {Parameters<typeof addressWith>[0]} change */
  go(how, change) {
    history[how](null, "", addressWith(change));
    this.draw();
  }

  /** Makes the page match the address. */
  draw() {
    const view = viewInAddress(), before = this.drawn;
    this.drawn = view;
    if (view.show === before?.show && view.search === before.search) {
      this.setOpen(before.open, false);
    } else {
      const filter = this.filters.get(view.show) ?? this.filters.get("");
      for (const other of this.filters.values()) other.button.setAttribute("aria-pressed", String(other === filter));
      if (this.search.value !== view.search) this.search.value = view.search;
      this.matches = searchFlows(filter?.flows ?? [], view.search);
      part("flows").replaceChildren();
      const first = this.drawMore();
      if (first && !view.open) first.open = this.matches.length === 1 || !!view.search || !!this.matches[0].error || this.matches[0].healed;
    }
    this.setOpen(view.open, true)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} number of a match, from 1 @param {boolean} open */
  setOpen(number, open) {
    const index = Number(number) - 1;
    if (!this.matches[index]) return undefined;
    while (part("flows").childElementCount <= index) this.drawMore();
    return Object.assign(part("flows").children[index], { open });
  }

  /** Draws the next page, and returns its first item. */
  drawMore() {
    const drawn = part("flows").childElementCount;
    const items = this.matches.slice(drawn, drawn + flowsOnAPage).map(flowItem);
    items.forEach((item, index) => item.firstElementChild?.addEventListener("click", () => this.noteOpening(item, drawn + index)));
    const left = this.matches.length - drawn - items.length;
    part("flows").append(...items);
    part("more").hidden = left === 0;
    part("shown").textContent = this.matches.length === 0 ? "Nothing matches." : left > 0 ? `${left.toLocaleString("en")} more` : "";
    return items.at(0);
  }

  /** @param {HTMLDetailsElement} item as it is before the click takes effect @param {number} index */
  noteOpening(item, index) {
    history[item.open ? "replaceState" : "pushState"](null, "", addressWith({ open: item.open ? "" : String(index + 1) }));
    this.drawn = viewInAddress();
  }
}
