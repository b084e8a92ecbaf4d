import { lastPlace } from "./place.js";
import { onShortcuts } from "./shortcuts.js";

const controls = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[aria-keyshortcuts]"));
const back = /** @type {HTMLAnchorElement} */ (document.getElementById("back"));

back.href = lastPlace().url ?? back.href;
onShortcuts({
  ...Object.fromEntries([...controls].map((control) => [control.ariaKeyShortcuts, () => control.click()])),
  n: () => document.getElementById("note")?.focus(),
});
