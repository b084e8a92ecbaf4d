/** Badges for a page. Verdicts are kept by address, never by element, so a late one cannot mark the wrong image. */

import { onUserEvent } from "../../common/dom.js";
import { followSoon } from "../draw/follow.js";
import { markPicture } from "../draw/mark.js";
import { copiesOf } from "../find/copies.js";
import { kindOf } from "../find/eligibility.js";
import { isPrivate } from "../find/messages.js";
import { shownSource, sourceOf } from "../find/picture.js";
import { elementsIn } from "../find/tree.js";
import { watchPictures } from "../find/watcher.js";
import { tally } from "./tally.js";
import { FeedVerdicts, keyOf } from "./verdicts.js";

/** @import { Done, TabRequests } from "../../common/protocol.js" */
/** @typedef {Awaited<ReturnType<TabRequests["behaviour"]>>} Behaviour */

/**
 * @typedef {object} Picture
 * @property {Element} element
 * @property {string} source
 * @property {string[]} copies
 * @property {"post" | "profile"} kind
 * @property {{result: Done, life: AbortController}} [mark]
 */

/** A picture grows, loses its blur or turns private without any event, so those nearby are looked at again. */
const REVIEW_MS = 500;

/** While the page scrolls, a picture must stay near for about this long, which leaves out what is flicked past. */
const DWELL_MS = 150;

/** Long enough for the images of one screen to share a request. */
const GATHER_MS = 5;
const MAX_PER_PAGE_CHECK = 200;

export class Feed {
  /** @type {Map<Element, Picture | null>} Null for one that is not to be checked. */
  #nearby = new Map();
  /** @type {Map<string, string[]>} The copies that "Check this page" asked for. */
  #requested = new Map();
  #verdicts = new FeedVerdicts({
    wanted: () => this.#wanted(),
    reason: () => (this.#behaviour.automatic ? "automatic" : "page"),
    onAnswer: () => this.#showAnswers(),
  });
  #behaviour;
  #path = location.pathname;
  #lastScrolls = [-Infinity, -Infinity];
  /** @type {AbortController | undefined} */
  #watching;

  /** @param {Behaviour} behaviour */
  constructor(behaviour) {
    this.#behaviour = behaviour;
    onUserEvent("scroll", () => {
      this.#lastScrolls = [performance.now(), this.#lastScrolls[0] ?? 0];
    });
    this.#restart();
  }

  /** @param {Behaviour} behaviour */
  behave(behaviour) {
    if (this.#behaviour.automatic && !behaviour.automatic) this.#requested.clear();
    const isNew = JSON.stringify(behaviour) !== JSON.stringify(this.#behaviour);
    this.#behaviour = behaviour;
    this.#verdicts.askAllAgain();
    if (isNew) this.#restart();
  }

  /** Check the pictures that the page has loaded, nearest first, and show every verdict. */
  checkPage() {
    const pictures = elementsIn(document)
      .map((element) => this.#pictureIn(element))
      .filter((picture) => picture !== null)
      .map(({ element, copies }) => ({ copies, distance: Math.abs(element.getBoundingClientRect().top) }))
      .toArray()
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MAX_PER_PAGE_CHECK);
    this.#requested = new Map(pictures.map(({ copies }) => [keyOf(copies), copies]));
    for (const { copies } of pictures) this.#verdicts.want(copies, 0);
    this.#verdicts.retryNow();
    this.#restart();
  }

  /**
   * Take over what a right-click found out, which may be newer.
   * @param {string[]} copies
   * @param {Done} result
   */
  learn(copies, result) {
    this.#verdicts.learn(copies, result);
    this.#showAnswers();
  }

  #restart() {
    this.#stop();
    const isIdle = !this.#behaviour.automatic && this.#requested.size === 0;
    if (isIdle) tally.reset();
    tally.add(this.#verdicts.progress());
    if (isIdle) return;
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    const listeners = {
      onNear: (/** @type {Element} */ element, /** @type {boolean} */ isNear) =>
        isNear ? this.#review(element) : this.#forget(element),
      onChange: (/** @type {Element} */ element) => this.#nearby.has(element) && this.#review(element),
      onMove: followSoon,
    };
    watchPictures(listeners, signal);
    const timer = setInterval(() => this.#reviewAll(), REVIEW_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  #stop() {
    this.#watching?.abort();
    for (const element of this.#nearby.keys()) this.#forget(element);
  }

  #reviewAll() {
    // An update of the extension leaves this script running, but without a runtime id.
    if (!chrome.runtime?.id) return this.#stop();
    if (document.hidden) return;
    // A copy, since a review may put its element back at the map's end.
    for (const element of [...this.#nearby.keys()]) this.#review(element);
    if (this.#path !== location.pathname) this.#showAnswers();
    this.#path = location.pathname;
  }

  /** @param {Element} element */
  #review(element) {
    if (!element.isConnected) return this.#forget(element);
    const known = this.#nearby.get(element);
    if (known?.source === shownSource(element) && !isPrivate(element, known.source)) return this.#mark(known);
    this.#forget(element);
    const picture = this.#pictureIn(element);
    const isWanted = picture && (this.#behaviour.automatic || this.#requested.has(keyOf(picture.copies)));
    this.#nearby.set(element, isWanted ? picture : null);
    if (!isWanted) return;
    const now = performance.now();
    const isScrolling = now - (this.#lastScrolls[1] ?? 0) < DWELL_MS;
    // Rounded to a common beat, so that the rows of a moving feed share a request.
    this.#verdicts.want(picture.copies, isScrolling ? 1.5 * DWELL_MS - (now % DWELL_MS) : GATHER_MS);
    this.#mark(picture);
  }

  /**
   * @param {Element} element
   * @returns {Picture | null}
   */
  #pictureIn(element) {
    const source = sourceOf(element);
    // Asked before it has loaded, as by then the user may have left the chat.
    if (!source || isPrivate(element, source) || !shownSource(element)) return null;
    const kind = kindOf(element, source);
    if (!kind || (kind === "profile" && !this.#behaviour.profilePhotos)) return null;
    const copies = copiesOf(source, element);
    return copies.length > 0 ? { element, source, copies, kind } : null;
  }

  /** @param {Element} element */
  #forget(element) {
    this.#nearby.get(element)?.mark?.life.abort();
    this.#nearby.delete(element);
  }

  #pictures() {
    const pictures = [...this.#nearby.values()].filter((picture) => picture !== null);
    return pictures.filter(({ element }) => element.isConnected);
  }

  #wanted() {
    // Asked again at the last moment, since a page can turn into a chat without touching its images.
    const open = this.#pictures().filter(({ element, source }) => !isPrivate(element, source));
    return [...open.map(({ copies }) => copies), ...this.#requested.values()];
  }

  #showAnswers() {
    for (const picture of this.#pictures()) this.#mark(picture);
    tally.add(this.#verdicts.progress());
  }

  /** @param {Picture} picture */
  #mark(picture) {
    const { mark, copies } = picture;
    const result = this.#verdicts.get(copies);
    if (!result || (mark && !mark.life.signal.aborted && isSameVerdict(mark.result, result))) return;
    mark?.life.abort();
    picture.mark = { result, life: new AbortController() };
    const showsAll = this.#behaviour.allVerdicts || this.#requested.has(keyOf(copies));
    // What has no score is an icon or a texture after all.
    if (result.badge.tone === "alert" || (showsAll && result.score !== null)) {
      markPicture(picture, result, this.#behaviour, picture.mark.life);
    }
  }
}

/**
 * Redrawing a badge closes its panel, so it is done only for news.
 * @param {Done} shown
 * @param {Done} latest
 */
function isSameVerdict(shown, latest) {
  return (
    shown.sha256 === latest.sha256 && shown.model === latest.model && shown.badge.text === latest.badge.text
  );
}
