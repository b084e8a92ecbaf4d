/** Blurs or hides a picture. An animation does it, since that changes neither the page's markup nor its layout. */

import { onUserEvent } from "../../common/dom.js";
import { croppedBox, viewAt } from "../find/geometry.js";
import { isMedia } from "../find/picture.js";
import { isInLayer } from "./layer.js";

/** @type {Set<string>} The files that the user chose to see, wherever else the page shows them. */
const lifted = new Set();

/** @type {Set<Veil>} */
const veils = new Set();

export class Veil {
  #animation;
  #sha256;
  #onChange;

  /**
   * @param {Element} element
   * @param {string} sha256
   * @param {"blur" | "hide"} treatment
   * @param {AbortSignal} signal Takes the veil away.
   * @param {(isDrawn: boolean) => void} onChange
   */
  constructor(element, sha256, treatment, signal, onChange) {
    this.#sha256 = sha256;
    this.#onChange = onChange;
    const look = lookOf(element, treatment);
    this.#animation = element.animate([look, look], { fill: "forwards" });
    this.#update();
    veils.add(this);
    signal.addEventListener("abort", () => {
      veils.delete(this);
      this.#animation.cancel();
    });
    if (treatment === "blur") onUserEvent("click", (event) => this.#liftIfHit(element, event), signal);
  }

  get isDrawn() {
    return !lifted.has(this.#sha256);
  }

  toggle() {
    if (!lifted.delete(this.#sha256)) lifted.add(this.#sha256);
    for (const veil of veils) veil.#update();
  }

  #update() {
    if (this.isDrawn) this.#animation.finish();
    else this.#animation.cancel();
    this.#onChange(this.isDrawn);
  }

  /**
   * @param {Element} element
   * @param {MouseEvent} event
   */
  #liftIfHit(element, event) {
    const { clientX: x, clientY: y } = event;
    const { left, top, right, bottom } = croppedBox(element);
    const isInside = x >= left && x <= right && y >= top && y <= bottom;
    if (!this.isDrawn || !isInside || isInLayer(event) || viewAt(element, x, y) !== "clear") return;
    // The user meant to see the picture, not to open the post.
    event.preventDefault();
    event.stopImmediatePropagation();
    this.toggle();
  }
}

/**
 * @param {Element} element
 * @param {"blur" | "hide"} treatment
 * @returns {Keyframe}
 */
function lookOf(element, treatment) {
  // A filter would take the words on a background with it.
  if (!isMedia(element) && (element.textContent?.trim() || element.querySelector("img, video, canvas"))) {
    return { backgroundSize: "0 0", backgroundColor: "#808080" };
  }
  if (treatment === "hide") return { filter: "contrast(0)" };
  const { borderTopLeftRadius, clipPath } = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  return {
    filter: `blur(${Math.round(Math.max(6, Math.min(width, height) / 14))}px)`,
    clipPath: clipPath === "none" ? `inset(0 round ${borderTopLeftRadius})` : clipPath,
  };
}
