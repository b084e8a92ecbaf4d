/** Gets a feed's verdicts from the server: in batches, polling what is pending and retrying what may pass. */

import { mayPass } from "../common/failure.js";
import { ask, POLL_PAUSE_MS } from "../common/protocol.js";

/** @import { Done, Result } from "../common/protocol.js" */

/**
 * @typedef {object} Entry
 * @property {string} url
 * @property {number} dueAt When to ask next: never, while asking and once settled.
 * @property {number} failures
 * @property {Done} [verdict]
 */

/** Long enough to gather a screenful, and to leave out what the user only flicks past. */
const GATHER_MS = 80;
const BATCH_SIZE = 32;

/** The browser opens six connections to a server, and a right-click must find one free. */
const MAX_OPEN_REQUESTS = 2;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const MAX_FAILURES_PER_IMAGE = 6;
const MAX_ENTRIES = 2000;

export class FeedVerdicts {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  #openRequests = 0;
  #timer = 0;
  #wakeAt = Infinity;
  #wantedUrls;
  #onAnswer;
  #signal;

  /**
   * @param {() => Iterable<string>} wantedUrls Read afresh for each batch, so what has scrolled away is dropped.
   * @param {() => void} onAnswer
   * @param {AbortSignal} signal
   */
  constructor(wantedUrls, onAnswer, signal) {
    this.#wantedUrls = wantedUrls;
    this.#onAnswer = onAnswer;
    this.#signal = signal;
    document.addEventListener("visibilitychange", () => this.askSoon(), { signal });
  }

  /** @param {string} url */
  get(url) {
    return this.#entries.get(url)?.verdict;
  }

  askSoon() {
    this.#wake(performance.now() + GATHER_MS);
  }

  /** @param {number} time */
  #wake(time) {
    if (time >= this.#wakeAt) return;
    clearTimeout(this.#timer);
    this.#wakeAt = time;
    this.#timer = setTimeout(() => this.#askForDue(), time - performance.now());
  }

  #askForDue() {
    this.#wakeAt = Infinity;
    if (this.#signal.aborted || document.hidden || this.#openRequests >= MAX_OPEN_REQUESTS) return;
    const wanted = [...new Set(this.#wantedUrls())].map((url) => this.#entry(url));
    const batch = wanted
      .filter(({ dueAt }) => dueAt <= performance.now())
      .sort((a, b) => a.dueAt - b.dueAt)
      .slice(0, BATCH_SIZE);
    if (batch.length > 0) this.#send(batch);
    this.#wake(Math.min(...wanted.map(({ dueAt }) => dueAt)));
  }

  /** @param {string} url */
  #entry(url) {
    const entry = this.#entries.get(url) ?? { url, dueAt: 0, failures: 0 };
    // A Map keeps the order of insertion, so the first key is the one longest unwanted.
    this.#entries.delete(url);
    this.#entries.set(url, entry);
    const [oldest = url] = this.#entries.keys();
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(oldest);
    return entry;
  }

  /** @param {Entry[]} batch */
  async #send(batch) {
    for (const entry of batch) entry.dueAt = Infinity;
    const urls = batch.map(({ url }) => url);
    this.#openRequests++;
    // Whatever failed the whole request (server down, key refused) is no fault of these images.
    const results = await ask("check", urls, "feed").catch(() => []);
    this.#openRequests--;
    if (this.#signal.aborted) return;
    for (const [index, entry] of batch.entries()) record(entry, results[index]);
    this.#onAnswer();
    this.askSoon();
  }
}

/**
 * @param {Entry} entry
 * @param {Result | undefined} result
 */
function record(entry, result) {
  if (result?.status === "done") {
    entry.verdict = result;
  } else if (result?.status === "pending") {
    entry.dueAt = performance.now() + POLL_PAUSE_MS;
  } else if (!result || (mayPass(result.error) && entry.failures < MAX_FAILURES_PER_IMAGE)) {
    entry.dueAt = performance.now() + Math.min(FIRST_RETRY_MS * 2 ** entry.failures++, LONGEST_RETRY_MS);
  }
}
