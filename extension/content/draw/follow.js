/** Keeps badges and panels with their pictures. */

import { sourceOf } from "../find/picture.js";

/** Not every move or cover has an event, so each follower also takes a thorough look this often. */
const THOROUGH_MS = 250;
const SCROLLING_MS = 100;

/** @type {Set<(thorough: boolean) => void>} */
const followers = new Set();
let timer = 0;
let awaitingFrame = false;
let scrolledAt = -Infinity;

/** @param {boolean} thorough */
function update(thorough) {
  for (const follower of followers) follower(thorough);
}

function onScroll() {
  scrolledAt = performance.now();
  update(false);
}

/** Look again before the next frame is drawn. */
export function followSoon() {
  if (awaitingFrame || followers.size === 0) return;
  awaitingFrame = true;
  requestAnimationFrame(() => {
    awaitingFrame = false;
    // A feed changes in most frames while it scrolls.
    update(performance.now() - scrolledAt > SCROLLING_MS);
  });
}

/**
 * Call `place` now and whenever the picture may have moved. Aborts `life` once it is gone or is another.
 * @param {Element} element
 * @param {(thorough: boolean) => void} place
 * @param {AbortController} life
 */
export function follow(element, place, life) {
  const source = sourceOf(element);

  /** @param {boolean} thorough */
  function follower(thorough) {
    if (element.isConnected && (!thorough || sourceOf(element) === source)) place(thorough);
    else life.abort();
  }

  if (followers.size === 0) {
    timer = setInterval(() => document.hidden || update(true), THOROUGH_MS);
    addEventListener("scroll", onScroll, { capture: true, passive: true });
    addEventListener("resize", followSoon);
  }
  followers.add(follower);
  life.signal.addEventListener("abort", () => {
    followers.delete(follower);
    if (followers.size > 0) return;
    clearInterval(timer);
    removeEventListener("scroll", onScroll, { capture: true });
    removeEventListener("resize", followSoon);
  });
  follower(true);
}
