/** Gets a feed's verdicts from the server: in batches, polling what is pending and retrying what may pass. */

import { causeOf, mayPass, retryPause, troubleOf } from "../../common/failure.js";
import { ask, POLL_PAUSE_MS } from "../../common/protocol.js";

/** @import { Done, Outcome, Progress, Reason, Result } from "../../common/protocol.js" */
/** @typedef {"first" | "poll"} Lane */

/**
 * @typedef {object} Entry
 * @property {string[]} copies The addresses still to try, best first.
 * @property {Lane} lane
 * @property {number} dueAt When to ask next: never, while asking and once settled.
 * @property {number} failures
 * @property {number} settledAt
 * @property {Done} [verdict]
 */

/**
 * The server answers a batch when all of it is done, so a first ask does not wait, and brings cached verdicts
 * at once. The browser opens six connections to a server, and a right-click must find one free.
 */
const LANES = { first: { waitSeconds: 0, requests: 1 }, poll: { waitSeconds: 1, requests: 2 } };
const BATCH_SIZE = 32;
const MAX_FAILURES_PER_IMAGE = 6;
const MAX_ENTRIES = 300;

/** A picture that comes back after this long is asked about again, as a reviewer may have decided on it. */
const FRESH_MS = 60_000;

export class FeedVerdicts {
  /** @type {Map<string, Entry>} By the best copy's address. */
  #entries = new Map();
  #openRequests = { first: 0, poll: 0 };
  #timer = 0;
  #wakeAt = Infinity;
  #pausedUntil = 0;
  #failuresInARow = 0;
  /** @type {Progress["trouble"]} */
  #trouble = null;
  #feed;

  /**
   * @param {object} feed
   * @param {() => string[][]} feed.wanted Read afresh for each batch, so what has scrolled away is dropped.
   * @param {() => Reason} feed.reason
   * @param {() => void} feed.onAnswer
   */
  constructor(feed) {
    this.#feed = feed;
    document.addEventListener("visibilitychange", () => this.#wake(0));
    addEventListener("online", (event) => event.isTrusted && this.retryNow());
  }

  /** @param {string[]} copies */
  get(copies) {
    return this.#entries.get(keyOf(copies))?.verdict;
  }

  /**
   * @param {string[]} copies
   * @param {number} delayMs If it is no longer wanted by then, it is never asked for.
   */
  want(copies, delayMs) {
    const now = performance.now();
    const entry = this.#entry(copies);
    const isUnasked = entry.lane === "first" && entry.dueAt < Infinity && entry.failures === 0;
    if (isUnasked || now - entry.settledAt > FRESH_MS) Object.assign(entry, newEntry(copies, now + delayMs));
    this.#wake(entry.dueAt);
  }

  /**
   * @param {string[]} copies
   * @param {Done} verdict
   */
  learn(copies, verdict) {
    record(this.#entry(copies), verdict);
  }

  retryNow() {
    this.#pausedUntil = this.#failuresInARow = 0;
    this.#trouble = null;
    this.#wake(0);
  }

  /** Another server may judge otherwise. Verdicts stay on show until it has. */
  askAllAgain() {
    for (const entry of this.#entries.values()) Object.assign(entry, newEntry(entry.copies, 0));
    this.retryNow();
  }

  /** @returns {Progress} */
  progress() {
    /** @type {Progress["outcomes"]} */
    const outcomes = [];
    for (const key of this.#feed.wanted().map(keyOf)) {
      const entry = this.#entries.get(key);
      if (entry && entry.settledAt < Infinity) outcomes.push([key, outcomeOf(entry)]);
    }
    return { outcomes, trouble: this.#trouble };
  }

  /** @param {number} time */
  #wake(time) {
    const wakeAt = Math.max(time, this.#pausedUntil);
    if (wakeAt >= this.#wakeAt) return;
    clearTimeout(this.#timer);
    this.#wakeAt = wakeAt;
    // A timer rounds its delay down, and would wake just before anything is due.
    this.#timer = setTimeout(() => this.#askForDue(), wakeAt - performance.now() + 1);
  }

  #askForDue() {
    this.#wakeAt = Infinity;
    const now = performance.now();
    if (document.hidden) return;
    if (now < this.#pausedUntil) return this.#wake(0);
    const wanted = [...new Set(this.#feed.wanted().map((copies) => this.#entry(copies)))];
    for (const lane of /** @type {Lane[]} */ (["first", "poll"])) {
      // A full lane is looked at again when one of its requests ends.
      if (this.#openRequests[lane] >= LANES[lane].requests) continue;
      const waiting = wanted.filter((entry) => entry.lane === lane).sort((a, b) => a.dueAt - b.dueAt);
      const batch = waiting.filter(({ dueAt }) => dueAt <= now).slice(0, BATCH_SIZE);
      if (batch.length > 0) this.#send(batch, lane);
      this.#wake(waiting[batch.length]?.dueAt ?? Infinity);
    }
  }

  /** @param {string[]} copies */
  #entry(copies) {
    const key = keyOf(copies);
    const entry = this.#entries.get(key) ?? newEntry(copies, 0);
    // A Map keeps the order of insertion, so the first key is the one longest unwanted.
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > MAX_ENTRIES) this.#entries.delete(oldest);
    return entry;
  }

  /**
   * @param {Entry[]} batch
   * @param {Lane} lane
   */
  async #send(batch, lane) {
    for (const entry of batch) entry.dueAt = Infinity;
    const urls = batch.map(({ copies }) => keyOf(copies));
    this.#openRequests[lane]++;
    try {
      const results = await ask("check", urls, this.#feed.reason(), LANES[lane].waitSeconds);
      for (const [index, result] of results.entries()) record(/** @type {Entry} */ (batch[index]), result);
      this.#failuresInARow = 0;
      this.#trouble = null;
    } catch (error) {
      // Whatever failed the whole request is no fault of these images.
      const cause = causeOf(error);
      for (const entry of batch) entry.dueAt = 0;
      this.#pausedUntil = performance.now() + retryPause(cause, this.#failuresInARow++);
      this.#trouble = troubleOf(cause) ?? null;
    }
    this.#openRequests[lane]--;
    this.#feed.onAnswer();
    this.#wake(0);
  }
}

/** @param {string[]} copies */
export function keyOf([best = ""]) {
  return best;
}

/**
 * @param {string[]} copies
 * @param {number} dueAt
 * @returns {Entry}
 */
function newEntry(copies, dueAt) {
  return { copies, lane: "first", dueAt, failures: 0, settledAt: Infinity };
}

/**
 * @param {Entry} entry
 * @param {Result} result
 */
function record(entry, result) {
  const now = performance.now();
  if (result.status === "pending") {
    entry.dueAt = entry.lane === "poll" ? now + POLL_PAUSE_MS : now;
    entry.lane = "poll";
  } else if (result.status === "done") {
    Object.assign(entry, { verdict: result, dueAt: Infinity, settledAt: now });
  } else if (entry.copies.length > 1) {
    Object.assign(entry, newEntry(entry.copies.slice(1), now));
  } else if (mayPass(result.error) && entry.failures < MAX_FAILURES_PER_IMAGE) {
    entry.dueAt = now + retryPause(result.error, ++entry.failures);
  } else {
    entry.settledAt = now;
  }
}

/**
 * @param {Entry} entry
 * @returns {Outcome}
 */
function outcomeOf({ verdict }) {
  return !verdict ? "failed" : verdict.badge.tone === "alert" ? "flagged" : "unflagged";
}
