import { button } from "../common/dom.js";
import { follow } from "./follow.js";
import { croppedBox, isOnScreen, isSeenAt } from "./geometry.js";
import { layerFor } from "./layer.js";
import { Panel } from "./panel.js";
import { verdictView } from "./views.js";

const INSET = 8;
const HEIGHT = 26;

/**
 * Put a badge in the image's corner, which opens the reasons.
 * @param {HTMLImageElement} image
 * @param {import("../common/protocol.js").Done} result
 * @param {AbortController} life Aborting it removes the badge.
 */
export function showBadge(image, result, life) {
  /** @type {Panel | undefined} */
  let panel;
  const attributes = {
    class: `badge tag ${result.badge.tone}`,
    "aria-description": result.badge.explanation,
    "aria-haspopup": "dialog",
    "aria-expanded": "false",
  };
  const badge = button(attributes, result.badge.text, () => {
    if (panel && !panel.signal.aborted) return panel.close();
    panel = new Panel(image, badge);
    panel.show(verdictView(result));
  });

  function place() {
    const box = croppedBox(image);
    const [x, y] = [box.left + INSET, box.top + INSET];
    // Left showing over a header or a dialog, the badge would seem to accuse something else.
    const fits = isOnScreen(box) && Math.min(box.width, box.height) >= HEIGHT + 2 * INSET;
    badge.hidden = !fits || !isSeenAt(image, x + HEIGHT / 2, y + HEIGHT / 2);
    if (badge.hidden) return;
    const layer = layerFor(image);
    if (badge.parentNode !== layer) layer.append(badge);
    // Placed in the page's coordinates, so that the browser scrolls it with the page, without lag.
    const origin = layer.getBoundingClientRect();
    badge.style.translate = `${Math.round(x - origin.left)}px ${Math.round(y - origin.top)}px`;
    badge.style.maxWidth = `${Math.min(box.right - INSET, document.documentElement.clientWidth) - x}px`;
  }

  life.signal.addEventListener("abort", () => {
    panel?.close();
    badge.remove();
  });
  follow(image, place, life);
}
