const buttons = ["Print", "Download", "Duplicate", "Archive", "Remind", "Send"];

function show(labels) {
  const callback = () => {};
  const options = (...texts) => texts.map((text) => ({ text, value: text }));
  const dialogs = {
    confirm: () => bootbox.confirm("Delete invoice 2041?", callback),
    email: () => bootbox.prompt({ title: "Send a copy to", inputType: "email", callback }),
    attach: () => bootbox.prompt({ title: "Attach to the invoice", inputType: "checkbox", inputOptions: options("Time sheet", "Receipts", "Terms"), callback }),
    due: () => bootbox.prompt({ title: "Payment is due in", inputType: "select", value: "30 days", inputOptions: options("14 days", "30 days"), callback }),
    actions: () => bootbox.dialog({
      title: "Invoice 2041",
      message: "It is nine days overdue.",
      buttons: Object.fromEntries(labels.map((label) => [label.toLowerCase(), { label, callback }])),
    }),
  };
  $(dialogs[[...new URL(location).searchParams.keys()].at(-1)]);
}
