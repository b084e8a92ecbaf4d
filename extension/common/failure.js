import { text } from "./text.js";

/** @typedef {{code: string, message: string}} Cause */

/** An error whose message is fit to show to the user. */
export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} [message] The extension's own codes have theirs in `_locales`.
   */
  constructor(code, message = text(`error_${code}`)) {
    super(message);
    this.code = code;
  }
}

/**
 * What was thrown, as plain data that can cross a message port.
 * @param {unknown} error
 * @returns {Cause}
 */
export function causeOf(error) {
  if (error instanceof Failure) return { code: error.code, message: error.message };
  console.error(error);
  return { code: "unexpected", message: text("error_unexpected") };
}

const PASSING_CODES = new Set([
  "check_timeout",
  "host_busy",
  "internal",
  "interrupted",
  "server_unreachable",
  "timeout",
  "unreachable",
]);

/**
 * Whether asking again later may succeed.
 * @param {Cause} cause
 */
export function mayPass({ code }) {
  return PASSING_CODES.has(code);
}
