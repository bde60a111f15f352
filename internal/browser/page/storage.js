// Reads and writes session storage, which Playwright's saved state leaves out.

/** @returns {{origin: string, items: [string, string][]} | null} null where the document may keep none */
function sessionItems() {
  try {
    const names = Array.from({ length: sessionStorage.length }, (_, i) => sessionStorage.key(i) ?? "");
    return { origin: window.origin, items: names.map((name) => [name, sessionStorage.getItem(name) ?? ""]) };
  } catch {
    return null;
  }
}

/** @param {Record<string, string>} items */
function setSessionItems(items) {
  for (const [name, value] of Object.entries(items)) sessionStorage.setItem(name, value);
}
