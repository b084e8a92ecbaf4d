/** What a panel shows while there is no verdict. */

import { button, element } from "../../common/dom.js";
import { ask } from "../../common/protocol.js";
import { text } from "../../common/text.js";

/** @import { Cause, Trouble } from "../../common/failure.js" */

export function checkingView() {
  return [element("h2", { class: "checking" }, text("checking"))];
}

export function pickingView() {
  return [element("h2", {}, text("pickTitle")), element("p", {}, text("pickHint"))];
}

/**
 * @param {Cause} cause
 * @param {() => void} [retry]
 */
export function failureView(cause, retry) {
  const view = [element("h2", {}, text("couldNotCheck")), element("p", {}, cause.message)];
  return retry ? [...view, button({}, text("tryAgain"), retry)] : view;
}

/**
 * @param {Cause} cause Why the server cannot have the image otherwise.
 * @param {"file" | "screenshot"} what
 * @param {() => void} send
 * @param {() => void} [retry]
 */
export function offerView(cause, what, send, retry) {
  const choices = element(
    "div",
    { class: "choices" },
    button({ class: "primary" }, text(`send_${what}`), send),
  );
  if (retry) choices.append(button({}, text("tryAgain"), retry));
  return [...failureView(cause), element("p", { class: "muted" }, text(`offer_${what}`)), choices];
}

/** @param {Trouble} trouble */
export function troubleView(trouble) {
  const view = [element("h2", {}, text(`state_${trouble}`)), element("p", {}, text(`waiting_${trouble}`))];
  if (trouble === "unreachable" || trouble === "limited") return view;
  return [...view, button({ class: "primary" }, text("openSettings"), () => ask("openOptions"))];
}
