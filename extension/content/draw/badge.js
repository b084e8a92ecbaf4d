import { button, element } from "../../common/dom.js";
import { text } from "../../common/text.js";
import { croppedBox, isOnScreen, viewAt } from "../find/geometry.js";
import { follow, isFlying } from "./follow.js";
import { layerFor } from "./layer.js";

/** @typedef {import("../../common/protocol.js").Preferences["corner"]} Corner */

/** @type {Corner[]} */
const CORNERS = ["top-left", "top-right", "bottom-left", "bottom-right"];
const FULL = { height: 26, inset: 8 };

/** On a picture narrower than this, the badge is its symbol alone. */
const COMPACT = { height: 18, inset: 0, below: 100 };

/** A page's fixed bars lie within this distance of the window's top and bottom. */
const BAR_HEIGHT = 160;

/** @type {Set<HTMLElement>} */
const buttons = new Set();

/** A button in a picture's corner. */
export class Badge {
  #picture;
  #isRound;
  #corners;
  #hint = element("span", { class: "hint" });
  #lastState = "";
  /** How far the badge's middle lies under the top of its picture's element. */
  #drop = 0;

  /**
   * @param {{element: Element, kind: "post" | "profile"}} picture
   * @param {import("../../common/protocol.js").Done["badge"]} wording
   * @param {Corner} corner
   * @param {AbortController} life Aborting it removes the badge.
   * @param {() => void} onPress
   */
  constructor({ element: picture, kind }, wording, corner, life, onPress) {
    this.#picture = picture;
    this.#isRound = kind === "profile";
    this.#corners = [...new Set([corner, ...CORNERS])];
    // A screen reader meets the badge far from its picture, so the badge has to name it.
    const name = (picture.getAttribute("alt") ?? picture.ariaLabel)?.trim().slice(0, 80);
    const attributes = {
      class: `badge tag ${wording.tone}`,
      title: wording.explanation,
      "aria-label": name ? text("badgeOn", wording.text, name) : wording.text,
      "aria-haspopup": "dialog",
      "aria-expanded": "false",
    };
    this.button = button(attributes, element("span", {}, wording.text, this.#hint), onPress);
    buttons.add(this.button);
    life.signal.addEventListener("abort", () => {
      buttons.delete(this.button);
      this.button.remove();
    });
    follow(picture, (thorough) => this.#follow(thorough), life);
  }

  /** @param {string} hint */
  setHint(hint) {
    this.#hint.textContent = hint;
  }

  /**
   * The browser scrolls a badge with the page, so most frames need no hit test, which is the costly part.
   * @param {boolean} thorough
   */
  #follow(thorough) {
    const { x, y, width, height } = this.#picture.getBoundingClientRect();
    const fromEdge = Math.min(y + this.#drop, innerHeight - y - this.#drop);
    const isUncertain = this.button.hidden || fromEdge < BAR_HEIGHT;
    if (y > innerHeight || y + height < 0 || (isUncertain && isFlying())) {
      this.button.toggleAttribute("hidden", true);
      this.#lastState = "";
      return;
    }
    const zone = fromEdge < 0 ? "outside" : fromEdge < BAR_HEIGHT ? y : "middle";
    const state = `${Math.round(x + scrollX)} ${Math.round(y + scrollY)} ${width} ${height} ${zone}`;
    if (thorough || state !== this.#lastState) this.#place(y);
    this.#lastState = state;
  }

  /** @param {number} elementTop */
  #place(elementTop) {
    const box = croppedBox(this.#picture);
    const isCompact = box.width < COMPACT.below;
    const { height, inset } = isCompact ? COMPACT : FULL;
    const spots = this.#corners.map((corner) => {
      const [isRight, isBottom] = [corner.endsWith("right"), corner.startsWith("bottom")];
      const x = isRight ? box.right - inset : box.left + inset;
      const y = isBottom ? box.bottom - inset - height : box.top + inset;
      return { x, y, isRight, middle: { x: x + (isRight ? -height : height) / 2, y: y + height / 2 } };
    });
    const fits = isOnScreen(box) && Math.min(box.width, box.height) >= height + 2 * inset;
    const spot = fits ? this.#freeSpot(spots, box) : undefined;
    this.#drop = ((spot ?? spots[0])?.middle.y ?? 0) - elementTop;
    if (!spot) return void this.button.toggleAttribute("hidden", true);

    // Everything is measured before anything is changed, or the page would be laid out in between.
    const layer = layerFor(this.#picture);
    const [origin, zoom] = [layer.getBoundingClientRect(), layer.currentCSSZoom];
    const px = (/** @type {number} */ length) => `${Math.round(length / zoom)}px`;
    const room = spot.isRight ? spot.x : document.documentElement.clientWidth - spot.x;
    if (this.button.parentNode !== layer) layer.append(this.button);
    this.button.toggleAttribute("hidden", false);
    this.button.classList.toggle("compact", isCompact);
    this.button.classList.toggle("from-right", spot.isRight);
    this.button.style.translate = `${px(spot.x - origin.left)} ${px(spot.y - origin.top)}`;
    this.button.style.maxWidth = px(Math.min(box.width - 2 * inset, room));
  }

  /**
   * The first corner that holds none of the page's own buttons. None if that corner is covered: over a header
   * or a dialog, the badge would seem to accuse something else.
   * @template {{middle: {x: number, y: number}}} Spot
   * @param {Spot[]} spots
   * @param {DOMRect} box
   */
  #freeSpot(spots, box) {
    for (const spot of spots) {
      let { x, y } = spot.middle;
      if (this.#isRound) {
        // Its corners are cut off, so look halfway to its centre.
        x = (x + box.x + box.width / 2) / 2;
        y = (y + box.y + box.height / 2) / 2;
      }
      const view = viewAt(this.#picture, x, y);
      if (view !== "taken") return view === "clear" ? spot : undefined;
    }
    return undefined;
  }
}

/** Badges come last in a page's tab order, which in an endless feed is out of reach. */
export function focusNextBadge() {
  const top = (/** @type {Element} */ node) => node.getBoundingClientRect().top;
  const shown = [...buttons].filter((node) => !node.hidden).sort((a, b) => top(a) - top(b));
  const next = shown.findIndex((node) => node.matches(":focus")) + 1;
  if (document.hasFocus()) shown[next % shown.length]?.focus({ preventScroll: true });
}
