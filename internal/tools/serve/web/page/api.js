// Calls to the server.

/** The server gave no answer of its own. What was sent may have arrived all the same. */
class Unreachable extends Error {}

/** The server said no. */
class Refusal extends Error {
  /** @param {{error: ReportFailure, errors?: ReportFailure[]}} problem */
  constructor({ error, errors }) {
    super(error.message);
    this.failures = errors?.length ? errors : [error];
  }
}

/**
 * Keeps the digits of a whole number that JavaScript would round.
 * @param {string} _key @param {unknown} value @param {{source?: string}} [context]
 */
function exactNumbers(_key, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
}

/** @param {string} path @param {RequestInit} request @returns {Promise<any>} */
async function call(path, request) {
  let response, body;
  try {
    response = await fetch(`api/v1/${path}`, { cache: "no-store", redirect: "manual", ...request });
    // A reload shows the sign-in form, be it ours or that of a proxy.
    if (response.status === 401 || response.type === "opaqueredirect") location.reload();
    body = JSON.parse(await response.text(), exactNumbers);
  } catch {
    if (response?.status === 413) throw new Refusal({ error: { message: "this is too large for the server" } });
    throw new Unreachable();
  }
  if (!response.ok) throw body?.error?.message ? new Refusal(body) : new Unreachable();
  return body;
}

/** @param {string} path */
function get(path) {
  return call(path, { signal: AbortSignal.timeout(20_000) });
}

/** @param {string} path @param {object} body @param {Record<string, string>} [headers] */
function post(path, body, headers) {
  if (body instanceof FormData) return call(path, { method: "POST", body, headers });
  return call(path, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } });
}

/** @param {Record<string, string>} values */
function queryOf(values) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return query && `?${query}`;
}

/** @param {Record<string, string>} filter @returns {Promise<ApiRuns>} */
function getRuns(filter) {
  return get(`runs${queryOf(filter)}`);
}

/** @returns {Promise<ApiFlow[]>} */
async function getFlows() {
  return (await get("flows")).flows;
}

/** @param {string} id */
function runPath(id) {
  return `runs/${encodeURIComponent(id)}`;
}

/** The path of a run's file, for fileLink and addressOf. @param {ApiRun} run @param {string} path */
function runFile(run, path) {
  return `api/v1/runs/${run.id}/files/${path}`;
}
