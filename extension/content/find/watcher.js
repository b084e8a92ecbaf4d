/** Finds the page's pictures, and reports each change that may bear on a badge. */

import { isMedia, sourceOf } from "./picture.js";
import { elementsIn } from "./tree.js";

/** Far enough ahead that a badge is usually ready when its picture arrives. */
const NEAR_SCREEN = "75%";
const ATTRIBUTES = ["src", "srcset", "poster", "href", "style", "class"];
const SLICE_MS = 6;

/** Once this many pictures have passed in one descent, further ones are let go until the page turns back. */
const LONG_DESCENT = 100;

/** No event tells of a late shadow root or style rule, so the page is also swept, for this share of the time. */
const SWEEP_SHARE = 0.002;
const MS_AN_ELEMENT = 0.005;
const MIN_SWEEP_PAUSE_MS = 1000;

/**
 * @param {object} listeners
 * @param {(element: Element, isNear: boolean) => void} listeners.onNear It came near the screen, or left.
 * @param {(element: Element) => void} listeners.onChange It may show another picture, if it shows any.
 * @param {() => void} listeners.onMove Pictures may have moved, or been covered.
 * @param {AbortSignal} signal
 */
export function watchPictures({ onNear, onChange, onMove }, signal) {
  /** @type {WeakSet<Node>} */
  const roots = new WeakSet();
  /** @type {Iterator<Element>[]} */
  const scans = [];
  /** @type {Set<Element>} */
  const restyled = new Set();
  let scanTimer = 0;
  let sweepTimer = 0;
  let lastScrollY = scrollY;
  let passed = 0;

  const positions = new IntersectionObserver(
    (entries) => {
      const isDescending = noteDirection();
      for (const { target, isIntersecting, boundingClientRect } of entries) {
        onNear(target, isIntersecting);
        if (isIntersecting || boundingClientRect.bottom >= 0) continue;
        if (isDescending) passed++;
        if (passed > LONG_DESCENT) positions.unobserve(target);
      }
    },
    // Without a delay, every picture of a long feed is measured in every frame.
    /** @type {IntersectionObserverInit} */ ({
      rootMargin: NEAR_SCREEN,
      scrollMargin: NEAR_SCREEN,
      delay: 100,
    }),
  );

  /** @returns {boolean} Whether the page has scrolled down since the last call. */
  function noteDirection() {
    const moved = scrollY - lastScrollY;
    lastScrollY += moved;
    if (moved < 0 && passed > LONG_DESCENT) {
      scans.push(elementsIn(document));
      scanSoon();
    }
    if (moved < 0) passed = 0;
    return moved > 0;
  }

  const mutations = new MutationObserver((records) => {
    for (const { target, attributeName, addedNodes } of records) {
      if (attributeName && target instanceof Element) {
        onChange(target);
        restyled.add(target);
      }
      for (const node of addedNodes) if (node instanceof Element) scans.push(elementsIn(node));
    }
    scanSoon();
    onMove();
  });

  /** @param {Document | ShadowRoot} root Neither mutations nor these events leave a shadow root. */
  function watch(root) {
    roots.add(root);
    mutations.observe(root, { subtree: true, childList: true, attributeFilter: ATTRIBUTES });
    for (const type of ["load", "error", "playing"]) root.addEventListener(type, onMediaEvent, true);
    if (root !== document) root.addEventListener("scroll", onMove, true);
  }

  /** @param {Event} event */
  function onMediaEvent({ isTrusted, target }) {
    if (isTrusted && !signal.aborted && target instanceof Element) onChange(target);
  }

  /** @param {Element} element */
  function inspect(element) {
    if (element.shadowRoot && !roots.has(element.shadowRoot)) watch(element.shadowRoot);
    if (isMedia(element) || sourceOf(element)) positions.observe(element);
  }

  function scanSoon() {
    scanTimer ||= setTimeout(scan);
  }

  function scan() {
    scanTimer = 0;
    if (restyled.size > 0) scans.push([...restyled].values());
    restyled.clear();
    const end = performance.now() + SLICE_MS;
    // The newest first, so that a new post does not wait for a sweep.
    for (let count = 1, current = scans.at(-1); current; count++, current = scans.at(-1)) {
      if (count % 64 === 0 && performance.now() > end) return scanSoon();
      const { done, value } = current.next();
      if (done) scans.pop();
      else inspect(value);
    }
  }

  function* sweep() {
    let count = 0;
    for (const element of document.hidden ? [] : elementsIn(document)) {
      count++;
      yield element;
    }
    sweepTimer = setTimeout(startSweep, Math.max(MIN_SWEEP_PAUSE_MS, (count * MS_AN_ELEMENT) / SWEEP_SHARE));
  }

  function startSweep() {
    scans.push(sweep());
    scanSoon();
  }

  watch(document);
  addEventListener("scrollend", noteDirection, { signal });
  scans.push(elementsIn(document));
  scan();
  sweepTimer = setTimeout(startSweep, MIN_SWEEP_PAUSE_MS);

  signal.addEventListener("abort", () => {
    mutations.disconnect();
    positions.disconnect();
    clearTimeout(scanTimer);
    clearTimeout(sweepTimer);
  });
}
