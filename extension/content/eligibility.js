/** Which images are checked without being asked for. */

import { rulesFor } from "../sites/index.js";

/** Below this, in CSS pixels, an image is an icon, an emoji or an avatar. */
const MIN_SIDE = 100;

/** How many wrappers up a site may put the mask that makes a profile photo round. */
const MASK_DEPTH = 4;

/**
 * Remembered because a message's picture outlives its context: it opens in a lightbox outside the chat,
 * and stays on screen for a moment after the address has changed.
 * @type {Set<string>}
 */
const seenInMessages = new Set();

/** @param {HTMLImageElement} image */
export function isPrivate(image) {
  const site = rulesFor(location.hostname);
  const inMessages =
    image.closest('[role="log"]') ||
    site?.messagePages.test(location.pathname) ||
    (site?.chats && image.closest(site.chats));
  // A feed's images are removed after the address has changed to that of the messages.
  if (inMessages && image.isConnected) seenInMessages.add(image.currentSrc);
  return seenInMessages.has(image.currentSrc);
}

/** @param {HTMLImageElement} image */
export function isFeedPicture(image) {
  const { offsetWidth, offsetHeight, naturalWidth, naturalHeight, currentSrc } = image;
  const isLarge = Math.min(offsetWidth, offsetHeight, naturalWidth, naturalHeight) >= MIN_SIDE;
  return isLarge && !/\.svg($|[?#])/i.test(currentSrc) && !isRound(image);
}

/** @param {HTMLImageElement} image */
function isRound(image) {
  /** @type {HTMLElement | null} */
  let node = image;
  for (let depth = 0; node && depth <= MASK_DEPTH; depth++, node = node.parentElement) {
    const radius = getComputedStyle(node).borderTopLeftRadius;
    const half = radius.endsWith("%") ? 50 : image.offsetWidth / 2;
    if (Number.parseFloat(radius) >= half) return true;
  }
  return false;
}
