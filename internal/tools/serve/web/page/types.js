// What the API gives, as package api defines it, and what a screen is.

/**
 * @typedef {{name: string, type: string, description?: string, required: boolean, default?: unknown, secret?: boolean}} ApiInput
 * @typedef {{file: string, name: string, description?: string, inputs: ApiInput[], schedule: ?{cron: string, timezone?: string},
 *   table: ?{file?: string, key?: string}, errors: ReportFailure[], warnings: ReportFailure[], last_run: ?ApiRun, next_run: ?string}} ApiFlow
 * @typedef {{id: string, row?: number, key?: string, message: string, until?: string, screenshot?: string, deadline: string}} ApiPause
 * @typedef {{id: string, status: string, flow: string, name: string, inputs?: Record<string, unknown>, secret_inputs?: string[], table?: string,
 *   scheduled_for?: string, created_at: string, started_at?: string, finished_at?: string, attempt: number, total: number,
 *   counts?: Record<string, number>, healed?: boolean, error?: ReportFailure, note?: string, pauses?: ApiPause[]}} ApiRun
 * @typedef {{runs: ApiRun[], next?: string}} ApiRuns
 * @typedef {{name: string, row?: number, place?: string, values?: Record<string, unknown>, message: string, screenshot?: string}} ApiDoubt
 * @typedef {{time: string, action: string, by: string, detail?: string}} ApiAction
 * @typedef {ApiRun & {result: ?ReportRun, doubts: ApiDoubt[], files: {path: string, size: number}[], actions: ApiAction[]}} ApiDetail
 * @typedef {{type: string, row?: number, message?: string, step?: ReportStep, result?: ReportFlow}} ApiEvent
 * @typedef {{id: string, line: number, step: string, to: string, reason: string, problem?: string}} ApiHeal
 * @typedef {{id: string, file: string, diff: string, heals: ApiHeal[]}} ApiEdit
 */

/**
 * A screen keeps its own state. Load is called every few seconds, and draw after the first load and each change.
 * @typedef {{tab: string, load: () => Promise<void>, draw: () => (ReportContent | ReportContent[])[], leave?: () => void}} PageScreen
 */
