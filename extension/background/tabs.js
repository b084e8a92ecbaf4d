/** Gets the content script into tabs, and tells it what happened. */

import { matchPatterns, sitesSwitchedOn } from "../settings/switches.js";

/** @import { Notice } from "../common/protocol.js" */

const LOADER = "content/loader.js";

/**
 * Start the content script in a frame, unless it runs there already, and give it a notice.
 * @param {number} tabId
 * @param {number} frameId
 * @param {Notice} notice
 * @returns {Promise<boolean>} False where the browser keeps extensions out.
 */
export async function notify(tabId, frameId, notice) {
  try {
    await chrome.scripting.executeScript({
      target: { tabId, frameIds: [frameId] },
      files: [LOADER],
      injectImmediately: true,
    });
    await chrome.tabs.sendMessage(tabId, notice, { frameId });
    return true;
  } catch {
    return false;
  }
}

/** Make pages that are open, and those opened later, follow the present settings. */
export async function applySettingsToTabs() {
  // One switch fires several events, and two registrations at once would clash.
  const matches = await navigator.locks.request("registration", registerForSitesSwitchedOn);
  const switchedOn = matches.length > 0 ? await chrome.tabs.query({ url: matches }) : [];
  /** @type {Notice} */
  const notice = { name: "settingsChanged" };
  // Not awaited, since a frozen tab answers only when it wakes.
  for (const { id } of await chrome.tabs.query({})) {
    if (id === undefined) continue;
    if (switchedOn.some((tab) => tab.id === id)) notify(id, 0, notice);
    else chrome.tabs.sendMessage(id, notice).catch(() => "Most tabs have no content script to tell.");
  }
}

async function registerForSitesSwitchedOn() {
  const matches = (await sitesSwitchedOn()).flatMap(matchPatterns);
  await chrome.scripting.unregisterContentScripts();
  if (matches.length > 0) {
    await chrome.scripting.registerContentScripts([
      { id: "feed", js: [LOADER], matches, runAt: "document_end" },
    ]);
  }
  return matches;
}
