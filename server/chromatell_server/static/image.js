import { onShortcuts } from "./shortcuts.js";

const buttons = /** @type {NodeListOf<HTMLElement>} */ (
  document.querySelectorAll("#decide [aria-keyshortcuts]")
);

onShortcuts({
  ...Object.fromEntries([...buttons].map((button) => [button.ariaKeyShortcuts, () => button.click()])),
  n: () => document.getElementById("note")?.focus(),
});
