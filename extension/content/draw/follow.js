/** Keeps badges and panels with their pictures. */

import { sourceOf } from "../find/picture.js";

/** Not every move or cover has an event, so each follower also takes a thorough look this often. */
const THOROUGH_MS = 250;
const SCROLLING_MS = 100;

/** Pixels a frame, at which nobody can read a badge or click it. */
const FLYING = 40;

/** @type {Set<(thorough: boolean) => void>} */
const followers = new Set();
let timer = 0;
let awaitingFrame = false;
let scrolledAt = -Infinity;
let lastScrollY = 0;
let wasFast = false;

/** @param {boolean} thorough */
function update(thorough) {
  for (const follower of followers) follower(thorough);
}

function onScroll() {
  wasFast = isScrolling() && Math.abs(scrollY - lastScrollY) > FLYING;
  [scrolledAt, lastScrollY] = [performance.now(), scrollY];
  update(false);
}

function isScrolling() {
  return performance.now() - scrolledAt < SCROLLING_MS;
}

export function isFlying() {
  return wasFast && isScrolling();
}

/** Look again before the next frame is drawn. */
export function followSoon() {
  if (awaitingFrame || followers.size === 0) return;
  awaitingFrame = true;
  requestAnimationFrame(() => {
    awaitingFrame = false;
    // A feed changes in most frames while it scrolls.
    update(!isScrolling());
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
