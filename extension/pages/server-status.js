import { element } from "../common/dom.js";
import { ask } from "../common/protocol.js";
import { text } from "../common/text.js";
import { onSettingsChanged, readSettings } from "../settings/storage.js";

/** @import { ServerState } from "../common/protocol.js" */

const REFRESH_MS = 5000;

/**
 * Keep the server's state showing in an element.
 * @param {HTMLElement} target
 * @param {(state: ServerState | "testing") => void} onState
 */
export function showServerStatus(target, onState) {
  let latest = 0;
  let timer = 0;
  let shown = "";

  /** @param {ServerState | "testing"} state */
  async function render(state) {
    const { server } = await readSettings();
    const detail = text(`state_${state}_detail`, server?.address ?? "", server?.name ?? "");
    // Redrawing the same words would have a screen reader say them again.
    if (shown === state + detail) return;
    shown = state + detail;
    target.dataset.state = state;
    target.replaceChildren(
      element("strong", {}, text(`state_${state}`)),
      element("span", { class: "muted" }, detail),
    );
    onState(state);
  }

  async function refresh() {
    clearTimeout(timer);
    const turn = ++latest;
    const state = await ask("serverState").catch(() => /** @type {const} */ ("unreachable"));
    if (turn !== latest) return;
    timer = setTimeout(refresh, REFRESH_MS);
    await render(state);
  }

  onSettingsChanged(refresh);
  readSettings()
    .then(({ server }) => render(server ? "testing" : "unpaired"))
    .then(refresh);
}
