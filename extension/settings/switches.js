/** A site is on when the user has chosen it and the browser has granted access to it. */

import { webUrl } from "../common/address.js";
import { ask } from "../common/protocol.js";
import { readSettings, updateSettings } from "./storage.js";

const HOST_NAME = /^[\w-]+(\.[\w-]+)*$/;
const IP_ADDRESS = /^[\d.]+$/;

/**
 * The site of an address: its host name without "www.". Null where the extension cannot run.
 * @param {string | undefined} address
 */
export function siteOf(address) {
  const site = webUrl(address)?.hostname.replace(/^www\./, "");
  return site && HOST_NAME.test(site) ? site : null;
}

/** @param {string} site */
export function matchPatterns(site) {
  const hasWwwTwin = site.includes(".") && !IP_ADDRESS.test(site);
  return (hasWwwTwin ? [site, `www.${site}`] : [site]).map((host) => `*://${host}/*`);
}

export async function sitesSwitchedOn() {
  const { sites } = await readSettings();
  const granted = await Promise.all(
    sites.map((site) => chrome.permissions.contains({ origins: matchPatterns(site) })),
  );
  return sites.filter((_, index) => granted[index]);
}

/**
 * Must be called while handling a click or key press, before any `await`, or the browser will not ask.
 * @param {string} site
 * @returns {Promise<boolean>} Whether access was granted.
 */
export async function switchOn(site) {
  // The browser's prompt closes the popup and ends its script, so the worker saves the choice.
  const [, granted] = await Promise.all([
    ask("chooseSite", site),
    chrome.permissions.request({ origins: matchPatterns(site) }),
  ]);
  if (!granted) await switchOff(site);
  return granted;
}

/** @param {string} site */
export function chooseSite(site) {
  return updateSettings(({ sites }) => ({ sites: [...new Set([...sites, site])].sort() }));
}

/** @param {string} site */
export async function switchOff(site) {
  await updateSettings(({ sites }) => ({ sites: sites.filter((other) => other !== site) }));
  await giveAccessBack(site);
}

/** @param {string} site */
export async function giveAccessBack(site) {
  const required = chrome.runtime.getManifest().host_permissions ?? [];
  const origins = matchPatterns(site).filter((pattern) => !required.includes(pattern));
  await chrome.permissions.remove({ origins });
}
