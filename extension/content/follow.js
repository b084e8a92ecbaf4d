/** Keeps badges and panels with their images. */

/** No event tells that an image was pushed along or covered, so positions are also read on a timer. */
const RECHECK_MS = 200;

/** @type {Set<() => void>} */
const followers = new Set();
let timer = 0;
let awaitingFrame = false;

function updateNextFrame() {
  if (awaitingFrame) return;
  awaitingFrame = true;
  requestAnimationFrame(() => {
    awaitingFrame = false;
    for (const update of followers) update();
  });
}

/**
 * Call `place` now and whenever the image may have moved. Aborts `life` once the image is gone or is another.
 * @param {HTMLImageElement} image
 * @param {() => void} place
 * @param {AbortController} life
 */
export function follow(image, place, life) {
  const source = image.currentSrc;
  const { signal } = life;

  function update() {
    // An update of the extension leaves this script running, but without a runtime id.
    if (image.isConnected && image.currentSrc === source && chrome.runtime?.id) place();
    else life.abort();
  }

  if (followers.size === 0) {
    timer = setInterval(updateNextFrame, RECHECK_MS);
    addEventListener("scroll", updateNextFrame, { capture: true, passive: true });
    addEventListener("resize", updateNextFrame);
  }
  followers.add(update);
  signal.addEventListener("abort", () => {
    followers.delete(update);
    if (followers.size > 0) return;
    clearInterval(timer);
    removeEventListener("scroll", updateNextFrame, { capture: true });
    removeEventListener("resize", updateNextFrame);
  });
  update();
}
