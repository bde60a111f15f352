/** @param {boolean} isNew */
function page(isNew) {
  const B = Blueprint.Core;
  const h = React.createElement;
  const prefix = isNew ? "bp4" : "pt";
  const icon = (name) => isNew ? { icon: name } : { iconName: name };
  const button = (text, name, more) => h(B.Button, { text, ...icon(name), ...more });
  const minimal = { className: `${prefix}-minimal` };
  const labelled = (text, field) => h("label", { className: `${prefix}-label` }, text, field);
  const input = (text) => labelled(text, h(B.InputGroup));
  let count = 0;
  const kept = (...controls) => controls.filter(() => ++count % 5 !== 0 || !isNew);
  const [Tabs, Tab] = isNew ? [B.Tabs, B.Tab] : [B.Tabs2, B.Tab2];
  const Tag = (text) => h(B.Tag, { onRemove() {} }, text);
  return h("div", null,
    h("nav", { className: `${prefix}-navbar` },
      h("div", { className: `${prefix}-navbar-group` },
        h("div", { className: `${prefix}-navbar-heading` }, "Backups"),
        ...kept(button("Jobs", "time", minimal), button("Storage", "database", minimal), button(undefined, "notifications", minimal), button(undefined, "user", minimal), button(undefined, "cog", minimal)))),
    h("main", { style: { width: 560, margin: 24 } },
      h(Tabs, { id: "job" }, ...["General", "Schedule", "History"].map((title) => h(Tab, { id: title, title, panel: h("div") }))),
      ...kept(
        input("Job name"),
        input("Source folder"),
        h("div", { className: `${prefix}-form-group` }, labelled("Copies to keep"), h(B.NumericInput, { [isNew ? "defaultValue" : "value"]: 7 })),
        h(B.Checkbox, { label: "Compress" }),
        h(B.Checkbox, { label: "Follow links" }),
        h(B.Switch, { label: "Send a report" }),
        h(B.RadioGroup, { label: "Kind", selectedValue: "full", onChange() {} }, h(B.Radio, { label: "Full", value: "full" }), h(B.Radio, { label: "Changes only", value: "changes" }))),
      h("p", null, "Left out: ", Tag("*.tmp"), " ", Tag("*.log"), " ", Tag("cache")),
      h("p", null, ...kept(button("Save", "floppy-disk", { intent: B.Intent.PRIMARY }), button("Run now", "play"), button("Duplicate", "duplicate"), button("Delete", "trash", { intent: B.Intent.DANGER })))),
    h(B.Dialog, { isOpen: location.search.includes("dialog"), title: "Restore a backup", onClose() {} },
      h("div", { className: `${prefix}-dialog-body` }, ...kept(input("Target folder"), h(B.Checkbox, { label: "Overwrite files" }))),
      h("div", { className: `${prefix}-dialog-footer` },
        h("div", { className: `${prefix}-dialog-footer-actions` }, ...kept(button("Cancel"), button("Restore", undefined, { intent: B.Intent.PRIMARY }))))));
}
