/** Every call to the Chromatell server. */

import { fromDataUrl } from "../common/data-url.js";
import { Failure } from "../common/failure.js";

/** @import { Result } from "../common/protocol.js" */
/** @typedef {{address: string, key: string}} Access */

/** Under the 30 s after which the browser stops a worker that waits for a response. */
const TIMEOUT_MS = { json: 15_000, file: 28_000 };
const DEFAULT_RETRY_SECONDS = 10;

/**
 * @param {Access} access
 * @param {{urls: string[], priority: "feed" | "user", wait: number}} request
 * @returns {Promise<Result[]>}
 */
export async function checkUrls({ address, key }, request) {
  const { results } = await call(`${address}/v1/checks`, { key, json: request });
  if (!Array.isArray(results) || results.length !== request.urls.length) throw new Failure("not_chromatell");
  return results;
}

/**
 * @param {Access} access
 * @param {string} dataUrl
 */
export async function checkUpload({ address, key }, dataUrl) {
  return /** @type {Result} */ (
    await call(`${address}/v1/images`, { key, file: await fromDataUrl(dataUrl) })
  );
}

/**
 * @param {Access} access
 * @param {string} sha256
 * @param {string} image Its address, or the data URL that was uploaded.
 * @param {string} note
 */
export async function reportVerdict({ address, key }, sha256, image, note) {
  const form = new FormData();
  form.set("sha256", sha256);
  form.set("note", note);
  if (image.startsWith("data:")) form.set("image", await fromDataUrl(image));
  else form.set("url", image);
  await call(`${address}/v1/reports`, { key, file: form });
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
  const { key, name } = await call(`${address}/pair`, { json: { token } });
  if (typeof key !== "string" || typeof name !== "string") throw new Failure("not_chromatell");
  return { key, name };
}

/**
 * @param {string} url
 * @param {{key?: string, json?: object, file?: Blob | FormData}} request
 * @returns {Promise<Record<string, unknown>>}
 */
async function call(url, { key, json, file }) {
  const response = await fetch(url, {
    method: json || file ? "POST" : "GET",
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(json && { "Content-Type": "application/json" }),
    },
    body: file ?? JSON.stringify(json),
    cache: "no-store",
    credentials: "omit",
    redirect: "error",
    referrerPolicy: "no-referrer",
    signal: AbortSignal.timeout(file ? TIMEOUT_MS.file : TIMEOUT_MS.json),
  }).catch(() => {
    throw new Failure("server_unreachable");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (response.status === 401) throw new Failure("unauthorized");
  if (response.status === 429) {
    const seconds = Number(response.headers.get("Retry-After")) || DEFAULT_RETRY_SECONDS;
    throw new Failure("rate_limited", { retryAfterMs: 1000 * seconds });
  }
  if (answer?.error?.code) throw new Failure(answer.error.code, answer.error);
  // A proxy in front of a stopped server answers with an error page of its own.
  throw new Failure(response.status >= 500 ? "server_unreachable" : "not_chromatell");
}
