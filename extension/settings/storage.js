/**
 * @typedef {{address: string, key: string, name: string}} Server
 * @typedef {import("../common/protocol.js").Preferences} Preferences
 * @typedef {{server: Server | null, sites: string[]} & Preferences} Settings
 */

/** Stored beside the settings, so that a later release knows what it has to convert. */
const FORMAT_VERSION = 1;

/** @type {Settings} */
const DEFAULTS = {
  server: null,
  sites: [],
  treatment: "badge",
  corner: "top-left",
  allVerdicts: false,
  profilePhotos: false,
};

/** @returns {Promise<Settings>} */
export function readSettings() {
  return chrome.storage.local.get(DEFAULTS);
}

/** @param {(settings: Settings) => Partial<Settings>} change */
export async function updateSettings(change) {
  // The worker, the popup and the options page all write.
  await navigator.locks.request("settings", async () => {
    await chrome.storage.local.set({ ...change(await readSettings()), formatVersion: FORMAT_VERSION });
  });
}

/**
 * Also fires when the browser grants or withdraws access to a site.
 * @param {() => void} listener
 */
export function onSettingsChanged(listener) {
  chrome.storage.local.onChanged.addListener(listener);
  chrome.permissions.onAdded.addListener(listener);
  chrome.permissions.onRemoved.addListener(listener);
}

/** Content scripts share a process with the page, and by default can read the storage that holds the key. */
export function hideSettingsFromTabs() {
  // Firefox has no such call. There too, a page's own scripts cannot reach the storage.
  return chrome.storage.local.setAccessLevel?.({ accessLevel: "TRUSTED_CONTEXTS" });
}
