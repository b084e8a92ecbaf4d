/** All that a verdict puts on a picture: a badge, its panel, and a veil if the user wants one. */

import { text } from "../../common/text.js";
import { Badge } from "./badge.js";
import { Panel } from "./panel.js";
import { Veil } from "./veil.js";
import { verdictView } from "./verdict-view.js";

/**
 * @param {{element: Element, kind: "post" | "profile"}} picture
 * @param {import("../../common/protocol.js").Done} result
 * @param {import("../../common/protocol.js").Preferences} preferences
 * @param {AbortController} life Aborting it removes the mark.
 */
export function markPicture({ element, kind }, result, { treatment, corner }, life) {
  /** @type {Panel | undefined} */
  let panel;
  const badge = new Badge({ element, kind }, result.badge, corner, life, () => {
    if (panel && !panel.signal.aborted) return panel.close();
    panel = new Panel(element, badge.button);
    panel.show(verdictView({ result, image: result.url ?? "", kind }, veil));
  });
  const isVeiled = result.badge.tone === "alert" && treatment !== "badge";
  const veil = isVeiled
    ? new Veil(element, result.sha256, treatment, life.signal, (isDrawn) =>
        badge.setHint(isDrawn ? text(`hint_${treatment}`) : ""),
      )
    : undefined;
  life.signal.addEventListener("abort", () => panel?.close());
}
