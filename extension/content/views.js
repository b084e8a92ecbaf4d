/** What a panel can show. */

import { button, element } from "../common/dom.js";
import { mayPass } from "../common/failure.js";
import { ask } from "../common/protocol.js";
import { text } from "../common/text.js";

const FIXED_IN_OPTIONS = new Set(["unpaired", "unauthorized", "not_chromatell"]);

export function checkingView() {
  return [element("h2", { class: "checking" }, text("checking"))];
}

export function pickingView() {
  return [element("h2", {}, text("pickTitle")), element("p", {}, text("pickHint"))];
}

/** @param {import("../common/protocol.js").Done} result */
export function verdictView({ badge, evidence }) {
  const reasons = evidence.map((reason) => element("li", {}, reason.text));
  return [
    element("h2", { class: `tag ${badge.tone}` }, badge.text),
    element("p", {}, badge.explanation),
    element("ul", { "aria-label": text("reasons") }, ...reasons),
    element("footer", { class: "muted" }, text("verdictFooter")),
  ];
}

/**
 * @param {import("../common/failure.js").Cause} cause
 * @param {() => void} [retry]
 */
export function failureView(cause, retry) {
  /** @type {HTMLElement[]} */
  const view = [element("h2", {}, text("couldNotCheck")), element("p", {}, cause.message)];
  if (FIXED_IN_OPTIONS.has(cause.code)) {
    view.push(button({ class: "primary" }, text("openSettings"), () => ask("openOptions")));
  } else if (retry && mayPass(cause)) {
    view.push(button({}, text("tryAgain"), retry));
  }
  return view;
}
