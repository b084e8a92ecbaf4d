import { isLoopback } from "../common/address.js";
import { element } from "../common/dom.js";
import { ask } from "../common/protocol.js";
import { text } from "../common/text.js";
import { readSettings } from "../settings/storage.js";
import { onSubmit } from "./form.js";

/**
 * Ask whether to pair. The server hears nothing until the user says yes.
 * @param {HTMLElement} place Holds the question until it is answered.
 * @param {URL} link
 * @returns {Promise<void>} Settles at the answer.
 */
export async function confirmInvitation(place, link) {
  const { server } = await readSettings();
  const cautions = [
    link.protocol === "https:" || isLoopback(link) ? "" : text("unencrypted"),
    server && server.address !== link.origin ? text("replaces", server.address) : "",
  ];
  const form = element(
    "form",
    { class: "invitation", tabindex: "-1", "aria-labelledby": "confirm-question invited-by" },
    element("p", { id: "confirm-question" }, text("confirmQuestion")),
    element("strong", { id: "invited-by" }, link.origin),
    element("p", { class: "muted" }, text("confirmHint")),
    ...cautions.filter(Boolean).map((caution) => element("p", { class: "caution" }, caution)),
    element(
      "div",
      { class: "row" },
      element("button", { class: "primary" }, text("pair")),
      element("button", { type: "reset" }, text("cancel")),
    ),
  );
  onSubmit(form, async () => {
    await ask("pairByInvitation", link.origin, link.hash.slice(1));
    form.reset();
  });
  place.replaceChildren(form);
  // Not the button: a key that the user was pressing on the page before must not answer.
  form.focus();
  await new Promise((resolve) => form.addEventListener("reset", resolve));
  form.remove();
}
