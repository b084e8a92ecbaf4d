/** Every call to the Chromatell server. */

import { Failure } from "../common/failure.js";

/** @import { Priority, Result } from "../common/protocol.js" */
/** @typedef {{address: string, key: string}} Access */

/** The server answers when a whole batch is done, so a feed waits briefly lest one slow image delay the rest. */
const WAIT_SECONDS = { feed: 1, user: 5 };

/** Well under the 30 s after which the browser stops a worker that waits for a response. */
const TIMEOUT_MS = 15_000;

/**
 * @param {Access} access
 * @param {string[]} urls
 * @param {Priority} priority
 * @returns {Promise<Result[]>}
 */
export async function checkUrls({ address, key }, urls, priority) {
  const body = { urls, priority, wait: WAIT_SECONDS[priority] };
  const { results } = await call(`${address}/v1/checks`, { key, body });
  if (!Array.isArray(results) || results.length !== urls.length) throw new Failure("not_chromatell");
  return results;
}

/**
 * The name that the server knows a key by. Fails if the key is refused.
 * @param {Access} access
 */
export async function keyName({ address, key }) {
  const { name } = await call(`${address}/v1/key`, { key });
  if (typeof name !== "string") throw new Failure("not_chromatell");
  return name;
}

/**
 * @param {string} address
 * @param {string} token
 */
export async function redeemInvitation(address, token) {
  const { key, name } = await call(`${address}/pair`, { body: { token } });
  if (typeof key !== "string" || typeof name !== "string") throw new Failure("not_chromatell");
  return { key, name };
}

/**
 * @param {string} url
 * @param {{key?: string, body?: object}} request
 * @returns {Promise<Record<string, unknown>>}
 */
async function call(url, { key, body }) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: JSON.stringify(body),
    cache: "no-store",
    credentials: "omit",
    redirect: "error",
    referrerPolicy: "no-referrer",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Failure("server_unreachable");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.status === 401) throw new Failure("unauthorized");
  if (answer?.error?.code) throw new Failure(answer.error.code, answer.error.message);
  // A proxy in front of a stopped server answers with an error page of its own.
  throw new Failure(response.status >= 500 ? "server_unreachable" : "not_chromatell");
}
