import { text } from "./text.js";

/** @typedef {{code: string, message: string, retryAfterMs?: number}} Cause */
/** @typedef {"unpaired" | "unreachable" | "refused" | "limited"} Trouble */

/** An error whose message is fit to show to the user. */
export class Failure extends Error {
  /**
   * @param {string} code
   * @param {Partial<Cause>} details The extension's own codes have their messages in `_locales`.
   */
  constructor(code, { message, retryAfterMs } = {}) {
    super(message ?? text(`error_${code}`));
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}

/**
 * What was thrown, as plain data that can cross a message port.
 * @param {unknown} error
 * @returns {Cause}
 */
export function causeOf(error) {
  if (!(error instanceof Failure)) console.error(error);
  const { code, message, retryAfterMs } = error instanceof Failure ? error : new Failure("unexpected");
  return { code, message, retryAfterMs };
}

/** @type {Record<string, Trouble>} */
const TROUBLES = {
  unpaired: "unpaired",
  server_unreachable: "unreachable",
  not_chromatell: "unreachable",
  unavailable: "unreachable",
  unauthorized: "refused",
  rate_limited: "limited",
};

/**
 * What is wrong with the server, if the cause is that and not one image.
 * @param {Cause} cause
 */
export function troubleOf({ code }) {
  return TROUBLES[code];
}

const PASSING_CODES = new Set([
  "check_timeout",
  "host_busy",
  "internal",
  "interrupted",
  "overloaded",
  "timeout",
  "unreachable",
]);

/**
 * Whether asking for this image again later may succeed.
 * @param {Cause} cause
 */
export function mayPass(cause) {
  return PASSING_CODES.has(cause.code) || troubleOf(cause) !== undefined;
}

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;

/**
 * @param {Cause} cause
 * @param {number} failures How many came before it in a row.
 */
export function retryPause(cause, failures) {
  return cause.retryAfterMs ?? Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS);
}
