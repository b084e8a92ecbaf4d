import { invitationUrl, isLoopback } from "../common/address.js";
import { updateSettings } from "../settings/storage.js";
import { keyName, redeemInvitation } from "./api.js";

/**
 * @param {string} address
 * @param {string} token
 */
export async function pairByInvitation(address, token) {
  await keep({ address, ...(await redeemInvitation(address, token)) });
}

/**
 * @param {string} address
 * @param {string} key
 */
export async function pairByKey(address, key) {
  await keep({ address, key, name: await keyName({ address, key }) });
}

/** @param {import("../settings/storage.js").Server} server */
async function keep(server) {
  await chrome.storage.session.clear();
  await updateSettings(() => ({ server }));
}

/**
 * Swap a tab that shows this machine's invitation for the question whether to pair. Any site could pose
 * as an invitation, so one from elsewhere waits for a click on the toolbar icon.
 * @param {chrome.tabs.Tab} tab
 * @returns {Promise<boolean>} Whether it was one.
 */
export async function offerPairing({ id, url, incognito, index, windowId }) {
  const link = invitationUrl(url);
  if (!link || !isLoopback(link) || incognito || id === undefined) return false;
  await chrome.tabs.create({ url: `/pages/options.html#${encodeURIComponent(link.href)}`, index, windowId });
  await chrome.tabs.remove(id);
  return true;
}

/** The user has often just come from an invitation, whose page offers the extension. */
export async function welcome() {
  for (const tab of await chrome.tabs.query({})) if (await offerPairing(tab)) return;
  await chrome.runtime.openOptionsPage();
}
