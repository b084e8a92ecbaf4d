import { button, element, onUserEvent } from "../../common/dom.js";
import { text } from "../../common/text.js";
import { croppedBox, isOnScreen } from "../find/geometry.js";
import { follow } from "./follow.js";
import { layerFor } from "./layer.js";

const GAP = 8;

/** Leaves the badge in view above the panel. */
const BELOW_BADGE = 40;

/** An image lower than this would vanish behind the panel, so the panel goes under it. */
const SMALL_IMAGE = 160;

/** The panel reaches this far onto a large image, or it would seem to belong to the next one in a grid. */
const OVERLAP = 48;

/** @type {Panel | undefined} */
let openPanel;

/** A card by an image, or in the window's corner when there is none. One is open at a time. */
export class Panel {
  #life = new AbortController();
  #content = element("div", { class: "content", "aria-live": "polite" });
  #ring = element("div", { class: "ring" });
  // A popover is drawn above every lightbox, whatever its z-index.
  #card = element(
    "section",
    {
      class: "panel",
      popover: "manual",
      role: "dialog",
      "aria-label": "Chromatell",
      tabindex: "-1",
      lang: text("language"),
    },
    this.#content,
    button({ class: "close", "aria-label": text("close") }, "×", () => this.close()),
  );
  #place = () => {};

  /** Aborted when the panel closes. */
  signal = this.#life.signal;

  /**
   * @param {Element} [image]
   * @param {HTMLElement} [badge] The badge that opened it.
   */
  constructor(image, badge) {
    openPanel?.close();
    openPanel = this;
    const focusedBefore = badge ?? document.activeElement;
    const layer = layerFor(image);
    layer.append(this.#card);
    this.#card.showPopover();
    this.#card.focus({ preventScroll: true });
    badge?.setAttribute("aria-expanded", "true");

    this.signal.addEventListener("abort", () => {
      if (this.#card.matches(":focus-within") && focusedBefore instanceof HTMLElement) {
        focusedBefore.focus({ preventScroll: true });
      }
      badge?.setAttribute("aria-expanded", "false");
      this.#card.remove();
      this.#ring.remove();
    });
    this.#closeWhenDismissed(badge);
    const resizes = new ResizeObserver(() => this.#place());
    resizes.observe(this.#content);
    this.signal.addEventListener("abort", () => resizes.disconnect());
    if (image) {
      layer.append(this.#ring);
      this.#place = () => this.#placeOn(image, badge ? BELOW_BADGE : GAP);
      follow(image, this.#place, this.#life);
    }
  }

  /** @param {Node[]} view */
  show(view) {
    // A focused button that is about to go would take the keyboard's place with it.
    if (this.#content.matches(":focus-within")) this.#card.focus({ preventScroll: true });
    this.#content.replaceChildren(...view);
    this.#place();
  }

  /** @param {Event} event */
  holds(event) {
    return event.composedPath().includes(this.#card);
  }

  close() {
    this.#life.abort();
  }

  /** @param {HTMLElement} [badge] */
  #closeWhenDismissed(badge) {
    onUserEvent(
      "keydown",
      (event) => {
        if (event.key !== "Escape" || this.#card.hidden) return;
        // Or the same key press would close the page's lightbox too.
        event.preventDefault();
        event.stopPropagation();
        this.close();
      },
      this.signal,
    );
    onUserEvent(
      "click",
      (event) => {
        const onBadge = badge && event.composedPath().includes(badge);
        if (!this.holds(event) && !onBadge) this.close();
      },
      this.signal,
    );
  }

  /**
   * Beside the picture where there is room, so that the user can see both.
   * @param {Element} image
   * @param {number} offset
   */
  #placeOn(image, offset) {
    const box = croppedBox(image);
    const card = this.#card;
    // Kept on screen without its image, the verdict would seem to be about the next one.
    card.hidden = !isOnScreen(box);
    const { offsetWidth, offsetHeight } = card;
    const mostLeft = innerWidth - offsetWidth - 3 * GAP;
    const gap = box.width < 2 * SMALL_IMAGE ? GAP : -OVERLAP;
    const beside = [box.right + gap, box.left - gap - offsetWidth].find((x) => x >= GAP && x <= mostLeft);
    const over = box.height < SMALL_IMAGE ? box.bottom + GAP : box.top + offset;
    const left = beside ?? Math.max(GAP, Math.min(box.left + GAP, mostLeft));
    const top = Math.max(GAP, Math.min(beside && gap > 0 ? box.top : over, innerHeight - offsetHeight - GAP));
    card.style.inset = `${Math.round(top)}px auto auto ${Math.round(left)}px`;
    const { x, y, width, height } = box;
    this.#ring.hidden = card.hidden;
    this.#ring.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  }
}
