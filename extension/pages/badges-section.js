import { onSettingsChanged, readSettings, updateSettings } from "../settings/storage.js";
import { byId } from "./page.js";

/** Each field is named after its setting, and is saved as it changes. */
export function startBadgesSection() {
  const fields = byId("preferences", HTMLElement).querySelectorAll("input");
  for (const field of fields) {
    field.addEventListener("change", () =>
      updateSettings(() => ({ [field.name]: field.type === "radio" ? field.value : field.checked })),
    );
  }

  async function show() {
    /** @type {Record<string, unknown>} */
    const settings = await readSettings();
    for (const field of fields)
      field.checked = [true, field.value].includes(/** @type {string} */ (settings[field.name]));
  }

  onSettingsChanged(show);
  show();
}
