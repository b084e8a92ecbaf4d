import { onUserEvent } from "../../common/dom.js";
import { Panel } from "../draw/panel.js";
import { pickingView } from "../draw/views.js";
import { pictureAt } from "../find/geometry.js";

/**
 * Have the user click an image. The page never gets that click, so no link is followed.
 * @param {(element: Element | undefined) => void} onPick Not called if the user cancels.
 */
export function pickImage(onPick) {
  const picking = new AbortController();

  /** @param {MouseEvent} event */
  function intercept(event) {
    if (prompt.holds(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === "click") onPick(pictureAt(event.clientX, event.clientY));
  }

  // Listening before the panel does, which would close at a click outside it.
  for (const type of /** @type {const} */ (["pointerdown", "pointerup", "click"])) {
    onUserEvent(type, intercept, picking.signal);
  }
  const prompt = new Panel();
  prompt.signal.addEventListener("abort", () => picking.abort());
  prompt.show(pickingView());
}
