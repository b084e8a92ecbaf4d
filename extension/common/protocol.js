/** What the background worker and the other parts say to each other. */

import { Failure } from "./failure.js";

/** @import { Cause } from "./failure.js" */

/**
 * @typedef {object} Done
 * @property {"done"} status
 * @property {"declared" | "likely" | "unsure" | "no_signs"} verdict
 * @property {{code: string, text: string}[]} evidence
 * @property {{text: string, tone: "alert" | "neutral" | "quiet", explanation: string}} badge
 */

/** @typedef {Done | {status: "pending"} | {status: "failed", error: Cause}} Result */
/** @typedef {"feed" | "user"} Priority */
/** @typedef {"unpaired" | "paired" | "unreachable" | "refused"} ServerState */

/**
 * Requests that a content script may make. No answer holds the key or the server's address.
 * @typedef {object} TabRequests
 * @property {() => Promise<boolean>} isAutomatic
 * @property {(urls: string[], priority: Priority) => Promise<Result[]>} check
 * @property {() => Promise<void>} openOptions
 */

/**
 * Requests that only the options page and the popup may make.
 * @typedef {object} TrustedRequests
 * @property {() => Promise<ServerState>} serverState
 * @property {(address: string, token: string) => Promise<void>} pairByInvitation
 * @property {(address: string, key: string) => Promise<void>} pairByKey
 */

/** @typedef {TabRequests & TrustedRequests} Requests */

/**
 * What the worker tells a content script. `inOtherFrame` means that the click was in a frame closed to us.
 * @typedef {{name: "settingsChanged"} | {name: "menuChosen", url?: string, inOtherFrame: boolean}} Notice
 */

/** The pause before asking again for what is pending, in case a busy server answers without waiting. */
export const POLL_PAUSE_MS = 150;

/**
 * Ask the background worker. Rejects with a `Failure`.
 * @template {keyof Requests} Name
 * @param {Name} name
 * @param {Parameters<Requests[Name]>} args
 * @returns {Promise<Awaited<ReturnType<Requests[Name]>>>}
 */
export async function ask(name, ...args) {
  // The browser may stop the worker before it answers.
  const reply = await chrome.runtime.sendMessage({ name, args }).catch(() => undefined);
  if (!reply) throw new Failure("interrupted");
  if (reply.error) throw new Failure(reply.error.code, reply.error.message);
  return reply.value;
}
