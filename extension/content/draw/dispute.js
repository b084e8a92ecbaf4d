/** "This is wrong", which puts a verdict before the server's reviewers. */

import { button, element } from "../../common/dom.js";
import { causeOf } from "../../common/failure.js";
import { ask } from "../../common/protocol.js";
import { text } from "../../common/text.js";

const MAX_NOTE_LENGTH = 1000;

/**
 * Not a <form>: a page's script could submit one, and the event would pass for the user's.
 * @param {import("./facts.js").Checked} checked
 * @param {() => void} cancel
 */
export function disputeForm({ result, image }, cancel) {
  const note = element("textarea", { rows: "2", maxlength: String(MAX_NOTE_LENGTH) });
  const problem = element("p", { class: "problem", role: "alert" });
  let isSending = false;
  const send = button({ class: "primary" }, text("sendDispute"), async () => {
    if (isSending) return;
    isSending = true;
    try {
      await ask("report", result.sha256, image, note.value.slice(0, MAX_NOTE_LENGTH));
      const thanks = element("p", { class: "notice", tabindex: "-1" }, text("disputeSent"));
      form.replaceChildren(thanks);
      thanks.focus();
    } catch (error) {
      problem.textContent = causeOf(error).message;
      isSending = false;
    }
  });
  const form = element(
    "div",
    { class: "form" },
    element("label", {}, text("disputeNote"), note),
    element("p", { class: "muted" }, text(result.url ? "disputeKeepsAddress" : "disputeKeepsPixels")),
    problem,
    element("div", { class: "choices" }, send, button({}, text("cancel"), cancel)),
  );
  return form;
}
