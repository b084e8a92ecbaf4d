/** What the options page and the popup both need of their document. */

import { text } from "../common/text.js";

/** Fill each element that names a message in `data-text`. */
export function translatePage() {
  document.documentElement.lang = text("language");
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = text(node.getAttribute("data-text") ?? "");
  }
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const node = document.getElementById(id);
  if (!(node instanceof kind)) throw new TypeError(`#${id} is not an ${kind.name}`);
  return node;
}
