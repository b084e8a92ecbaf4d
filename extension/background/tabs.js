/** Gets the content script into tabs, and tells it what happened. */

import { matchPatterns, sitesSwitchedOn } from "../settings/switches.js";

/** @import { Notice } from "../common/protocol.js" */

const LOADER = "/content/loader.js";

/**
 * Start the content script in a tab, unless it runs there already, and give it a notice.
 * @param {number} tabId
 * @param {Notice} notice
 * @param {number} [frameId] Without it, every frame that is open to us.
 * @returns {Promise<boolean>} False where the browser keeps extensions out.
 */
export async function notify(tabId, notice, frameId) {
  const target = frameId === undefined ? { tabId, allFrames: true } : { tabId, frameIds: [frameId] };
  try {
    await chrome.scripting.executeScript({ target, files: [LOADER], injectImmediately: true });
    await chrome.tabs.sendMessage(tabId, notice, { frameId });
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {number} tabId
 * @param {Notice} notice
 */
export function notifyIfRunning(tabId, notice) {
  chrome.tabs.sendMessage(tabId, notice).catch(() => "Most tabs have no content script to tell.");
}

/** Make pages that are open, and those opened later, follow the present settings. */
export async function applySettingsToTabs() {
  // One switch fires several events, and two registrations at once would clash.
  const matches = await navigator.locks.request("registration", registerForSitesSwitchedOn);
  const switchedOn = matches.length > 0 ? await chrome.tabs.query({ url: matches }) : [];
  // Not awaited, since a frozen tab answers only when it wakes.
  for (const { id } of await chrome.tabs.query({})) {
    const tell = switchedOn.some((tab) => tab.id === id) ? notify : notifyIfRunning;
    if (id !== undefined) tell(id, { name: "settingsChanged" });
  }
}

async function registerForSitesSwitchedOn() {
  const matches = (await sitesSwitchedOn()).flatMap(matchPatterns);
  const [registered] = await chrome.scripting.getRegisteredContentScripts();
  const script = { id: "feed", js: [LOADER], matches, allFrames: true, matchOriginAsFallback: true };
  // Updated in place, or a page that loaded between two registrations would be missed.
  if (matches.length === 0) await chrome.scripting.unregisterContentScripts();
  else if (registered) await chrome.scripting.updateContentScripts([script]);
  else await chrome.scripting.registerContentScripts([{ ...script, runAt: "document_start" }]);
  return matches;
}
