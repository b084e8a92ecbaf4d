/** Where a picture is on screen, and what lies over it. */

import { isMedia, shownSource } from "./picture.js";
import { closest, elementsIn, outwardsFrom, stackAt } from "./tree.js";

/** A lightbox's backdrop is darker than this, and a page's tint lighter. */
const COVERING_ALPHA = 0.4;
const CONTROLS = 'a[href], button, input, select, summary, [role="button"]';

/**
 * The picture's box in the viewport, less what its ancestors crop.
 * @param {Element} element
 */
export function croppedBox(element) {
  let { position, objectFit } = getComputedStyle(element);
  let { left, top, right, bottom } = paintedBox(element, objectFit);
  for (const node of outwardsFrom(element).drop(1)) {
    if (position === "fixed" || node === document.body) break;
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

/**
 * The element's box, less the bars beside an image of another shape.
 * @param {Element} element
 * @param {string} objectFit
 */
function paintedBox(element, objectFit) {
  const box = element.getBoundingClientRect();
  const fits = objectFit === "contain" || objectFit === "scale-down";
  if (!(fits && element instanceof HTMLImageElement && element.naturalWidth > 0)) return box;
  const { naturalWidth, naturalHeight } = element;
  const most = objectFit === "contain" ? Infinity : 1;
  const scale = Math.min(most, box.width / naturalWidth, box.height / naturalHeight);
  const [width, height] = [naturalWidth * scale, naturalHeight * scale];
  return new DOMRect(box.x + (box.width - width) / 2, box.y + (box.height - height) / 2, width, height);
}

/** @param {DOMRect} box */
export function isOnScreen({ left, top, right, bottom, width, height }) {
  return width > 0 && height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
}

/**
 * The picture that the user sees at a point, through any transparent overlay.
 * @param {number} x
 * @param {number} y
 */
export function pictureAt(x, y) {
  const seen = elementsIn(document)
    .filter((node) => node.localName === "canvas" || shownSource(node))
    .filter((node) => holds(node.getBoundingClientRect(), new DOMRect(x, y)))
    .filter((node) => viewAt(node, x, y) !== "covered")
    .toArray();
  return seen.findLast(isMedia) ?? seen.findLast((node) => node.localName === "canvas") ?? seen.at(-1);
}

/**
 * What the user sees of a picture at a point. "taken" means a label or button that the page put on it.
 * @param {Element} element
 * @param {number} x
 * @param {number} y
 * @returns {"clear" | "taken" | "covered"}
 */
export function viewAt(element, x, y) {
  // A slide that has faded out still takes hits, while another picture shows in its place.
  if (!isPainted(element)) return "covered";
  const box = element.getBoundingClientRect();
  // Hit testing passes over a picture that ignores the pointer, so its wrapper stands in for it.
  const target = outwardsFrom(element).find((node) => getComputedStyle(node).pointerEvents !== "none");
  let isTaken = false;
  for (const node of stackAt(x, y)) {
    if (node === target) return isTaken ? "taken" : "clear";
    const isEarlier = node.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (!isPainted(node) || (target !== element && isEarlier && isBehind(node, target))) continue;
    const [alpha, over] = [alphaOf(node), node.getBoundingClientRect()];
    if (isSmallPart(over, box)) {
      isTaken ||=
        alpha >= COVERING_ALPHA || isSmallPart(closest(node, CONTROLS)?.getBoundingClientRect(), box);
    } else if (alpha >= (holds(box, over) ? 1 : COVERING_ALPHA)) {
      // A tint on the picture alone, as when the pointer is over it, hides it only if it is opaque.
      return "covered";
    }
  }
  return "covered";
}

/**
 * @param {Element} earlier
 * @param {Element | undefined} wrapper
 */
function isBehind(earlier, wrapper) {
  return wrapper?.contains(earlier) && !(Number(getComputedStyle(earlier).zIndex) > 0);
}

/** @param {Element} node */
function isPainted(node) {
  return node.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** @param {Element} node */
function alphaOf(node) {
  const { backgroundColor, backdropFilter } = getComputedStyle(node);
  if (backdropFilter !== "none" || node.matches("video, iframe") || shownSource(node)) return 1;
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(backgroundColor)?.[1] ?? 1);
}

/**
 * @param {DOMRect} outer
 * @param {DOMRect} inner
 */
function holds(outer, inner) {
  const overhangs = [
    outer.left - inner.left,
    outer.top - inner.top,
    inner.right - outer.right,
    inner.bottom - outer.bottom,
  ];
  return Math.max(...overhangs) <= 2;
}

/**
 * @param {DOMRect | undefined} part
 * @param {DOMRect} whole
 */
function isSmallPart(part, whole) {
  return (
    part !== undefined && holds(whole, part) && part.width * part.height < (whole.width * whole.height) / 4
  );
}
