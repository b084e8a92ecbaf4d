/** What the background worker and the other parts say to each other. */

import { Failure } from "./failure.js";

/** @import { Cause, Trouble } from "./failure.js" */

/**
 * @typedef {object} Done
 * @property {"done"} status
 * @property {string | null} url Null for an upload.
 * @property {string} sha256
 * @property {"declared" | "likely" | "unsure" | "no_signs"} verdict
 * @property {number | null} score
 * @property {string} model
 * @property {{code: string, text: string}[]} evidence
 * @property {{claim: string, signature: string, signer: string | null, tool: string | null} | null} provenance
 * @property {{real_flagged: number, generated_missed: number} | null} error_rates
 * @property {{decision: "ai" | "not_ai", time: string} | null} review
 * @property {{text: string, tone: "alert" | "neutral" | "quiet", explanation: string}} badge
 */

/** @typedef {Done | {status: "pending"} | {status: "failed", error: Cause}} Result */

/** @typedef {"automatic" | "page" | "click"} Reason A site's switch, "Check this page", or one image. */
/** @typedef {Trouble | "paired"} ServerState */
/** @typedef {{x: number, y: number, width: number, height: number}} Area In shares of the viewport. */
/** @typedef {"flagged" | "unflagged" | "failed"} Outcome */
/** @typedef {{outcomes: [url: string, Outcome][], trouble: Trouble | null}} Progress */
/** @typedef {Record<Outcome, number>} Counts */

/**
 * @typedef {object} Preferences
 * @property {"badge" | "blur" | "hide"} treatment
 * @property {"top-left" | "top-right" | "bottom-left" | "bottom-right"} corner
 * @property {boolean} allVerdicts
 * @property {boolean} profilePhotos
 */

/**
 * Requests that a content script may make. No answer holds the key or the server's address.
 * @typedef {object} TabRequests
 * @property {() => Promise<Preferences & {automatic: boolean}>} behaviour
 * @property {(urls: string[], reason: Reason, waitSeconds: number) => Promise<Result[]>} check
 * @property {(dataUrl: string) => Promise<Result>} upload
 * @property {(area: Area) => Promise<string>} capture
 * @property {(sha256: string, image: string, note: string) => Promise<void>} report Of a web or data URL.
 * @property {(progress: Progress) => Promise<void>} tellTopFrame
 * @property {(flagged: number, trouble: Trouble | null) => Promise<void>} showOnIcon
 * @property {() => Promise<void>} openOptions
 */

/**
 * Requests that only the options page and the popup may make.
 * @typedef {object} TrustedRequests
 * @property {() => Promise<ServerState>} serverState
 * @property {(address: string, token: string) => Promise<void>} pairByInvitation
 * @property {(address: string, key: string) => Promise<void>} pairByKey
 * @property {(site: string) => Promise<void>} chooseSite
 * @property {(tabId: number, notice: Notice) => Promise<boolean>} notifyTab
 */

/** @typedef {TabRequests & TrustedRequests} Requests */

/**
 * What a content script is told. `inOtherFrame` means that the click was in a frame closed to us.
 * @typedef {{name: "settingsChanged" | "checkPage" | "pickImage" | "focusBadge"}
 *   | {name: "menuChosen", url?: string, inOtherFrame: boolean}
 *   | {name: "progress", progress: Progress}
 *   | {name: keyof Answers}} Notice
 */

/**
 * What a tab's top frame can be asked.
 * @typedef {object} Answers
 * @property {{counts: Counts, frames: string[]}} summary
 * @property {boolean} hasPrivateFrame
 */

/** The pause before asking again for what is pending, in case a busy server answers without waiting. */
export const POLL_PAUSE_MS = 50;

/**
 * Ask the background worker. Rejects with a `Failure`.
 * @template {keyof Requests} Name
 * @param {Name} name
 * @param {Parameters<Requests[Name]>} args
 * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
 */
export async function ask(name, ...args) {
  // The browser may stop the worker before it answers, and another message starts it again.
  const send = async () => chrome.runtime.sendMessage({ name, args });
  const reply = await send()
    .catch(send)
    .catch(() => undefined);
  if (!reply) throw new Failure("interrupted");
  if (reply.error) throw new Failure(reply.error.code, reply.error);
  return reply.value;
}

/**
 * @template {keyof Answers} Name
 * @param {number} tabId
 * @param {Name} name
 * @returns {Promise<Answers[Name] | undefined>} Undefined where no content script runs.
 */
export function askTopFrame(tabId, name) {
  return chrome.tabs.sendMessage(tabId, { name }, { frameId: 0 }).catch(() => undefined);
}
