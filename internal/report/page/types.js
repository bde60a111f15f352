"use strict";
// The run as html.go hands it to the page: results.json, with each flow's failed steps and its outputs as text.

/**
 * @typedef {{message: string, file?: string, line?: number, col?: number, snippet?: string, width?: number,
 *   details?: {label: string, text: string}[], screenshot?: string, hint?: string}} ReportFailure
 * @typedef {{path: string, caption: string, point?: {x: number, y: number}}} ReportPicture
 * @typedef {{purpose: string, model: string, duration_ms: number, prompt_chars: number, image_bytes: number,
 *   tokens: number, prompt?: string, picture?: string, reply?: string}} ReportCall
 * @typedef {{verb: string, file?: string, line: number, depth?: number, description?: string, source?: string, status: string,
 *   resolved_by?: string, duration_ms: number, error?: ReportFailure, heal?: {from: string, to: string, reason: string},
 *   refusals?: {rung: string, element?: string, reason: string}[], model_judged?: boolean, notes?: string[],
 *   pictures?: ReportPicture[], model_calls?: ReportCall[]}} ReportStep
 * @typedef {{name: string, file: string, row: ?number, key: ?string, repeat?: number, status: string, healed: boolean, flaky: boolean,
 *   duration_ms: number, outputs: Record<string, string>, error: ?ReportFailure, skip_reason?: string, warnings?: string[],
 *   model_calls: number, base_url?: string, dir?: string, captures?: string[], worker?: {name: string, out: string}, files?: string[],
 *   earlier_failures?: ReportFailure[], steps: ReportStep[], failed_step: number, other_failed_steps?: number[]}} ReportFlow
 * @typedef {{status: string, started_at: string, duration_ms: number, shard?: string, environment?: string, device?: string,
 *   fail_on_heal?: boolean, model_calls: number, model_tokens: number, error?: ReportFailure, warnings?: string[],
 *   flows: ReportFlow[]}} ReportRun
 * @typedef {Node | string | false | 0 | null | undefined} ReportContent
 */
