/** Where an image is on screen, and what lies over it. */

import { isLayer } from "./layer.js";

/** A lightbox's backdrop is darker than this, and a hover tint lighter. */
const COVERING_ALPHA = 0.4;

/**
 * The image's box in the viewport, less what its ancestors crop.
 * @param {Element} image
 */
export function croppedBox(image) {
  let { left, top, right, bottom } = image.getBoundingClientRect();
  let { position } = getComputedStyle(image);
  for (let node = image.parentElement; node && node !== document.body; node = node.parentElement) {
    if (position === "fixed") break;
    const style = getComputedStyle(node);
    // An absolutely placed box escapes the ancestors that do not position it.
    if (position === "absolute" && style.position === "static") continue;
    position = style.position;
    if (style.overflow === "visible" || ["inline", "contents"].includes(style.display)) continue;
    const crop = node.getBoundingClientRect();
    left = Math.max(left, crop.left);
    top = Math.max(top, crop.top);
    right = Math.min(right, crop.right);
    bottom = Math.min(bottom, crop.bottom);
  }
  return new DOMRect(left, top, Math.max(0, right - left), Math.max(0, bottom - top));
}

/** @param {DOMRect} box */
export function isOnScreen({ left, top, right, bottom, width, height }) {
  return width > 0 && height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

/**
 * The image that the user sees at a point, through any transparent overlay.
 * @param {number} x
 * @param {number} y
 */
export function imageAt(x, y) {
  return [...document.images].find((image) => isSeenAt(image, x, y));
}

/**
 * @param {HTMLImageElement} image
 * @param {number} x
 * @param {number} y
 */
export function isSeenAt(image, x, y) {
  const { left, top, right, bottom } = image.getBoundingClientRect();
  if (x < left || x > right || y < top || y > bottom || !isPainted(image)) return false;
  // Hit testing passes over an image that ignores the pointer, so its wrapper stands in for it.
  /** @type {Element} */
  let target = image;
  while (getComputedStyle(target).pointerEvents === "none" && target.parentElement) {
    target = target.parentElement;
  }
  return document.elementsFromPoint(x, y).find((node) => node === target || covers(node)) === target;
}

/**
 * A slide that has faded out still takes hits, while another picture shows in its place.
 * @param {HTMLImageElement} image
 */
function isPainted(image) {
  // Some sites paint the picture as a neighbour's background, and lay a transparent image over it.
  const painters = [...(image.parentElement?.children ?? [])].filter(
    (node) => node === image || getComputedStyle(node).backgroundImage.includes(image.currentSrc),
  );
  return painters.some((node) => node.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
}

/** @param {Element} node */
function covers(node) {
  if (isLayer(node) || !node.checkVisibility({ opacityProperty: true })) return false;
  if (node.matches("img, video")) return true;
  const { backgroundColor, backdropFilter } = getComputedStyle(node);
  const alpha = /(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1;
  return Number(alpha) >= COVERING_ALPHA || backdropFilter !== "none";
}
