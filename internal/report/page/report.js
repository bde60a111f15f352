for (const flow of JSON.parse(document.getElementById("run")?.textContent ?? "").flows) {
  const item = document.createElement("li");
  item.textContent = `${flow.name}: ${flow.status} ${flow.error?.message ?? ""}`;
  document.getElementById("flows")?.append(item);
}
