import { webUrl } from "../common/address.js";
import { text } from "../common/text.js";
import { readSettings } from "../settings/storage.js";
import { giveAccessBack, matchPatterns, siteOf } from "../settings/switches.js";
import { showProblem } from "./icon.js";
import { notify } from "./tabs.js";

export async function createMenu() {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "check",
    title: text("menuCheckImage"),
    // Where the user sees an image, the browser may see a page, a link, a video or a canvas.
    contexts: ["image", "page", "frame", "link", "video", "selection"],
  });
}

/**
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab} [tab]
 */
export async function onMenuChosen({ frameId = 0, frameUrl, pageUrl, mediaType, srcUrl }, tab) {
  const tabId = tab?.id;
  if (tabId === undefined) return;
  const url = mediaType === "image" ? srcUrl : undefined;
  // The click grants access to the tab's own site only. An address needs no more, but a search for one does.
  const site = frameId !== 0 && !webUrl(url) && siteOf(frameUrl) !== siteOf(pageUrl) && siteOf(frameUrl);
  const isLent =
    site && (await chrome.permissions.request({ origins: matchPatterns(site) }).catch(() => false));
  const isTold =
    (await notify(tabId, { name: "menuChosen", url, inOtherFrame: false }, frameId)) ||
    (frameId !== 0 && (await notify(tabId, { name: "menuChosen", url, inOtherFrame: true }, 0)));
  if (!isTold) await showProblem(tabId, text("pageClosed"));
  if (isLent && !(await readSettings()).sites.includes(site)) await giveAccessBack(site);
}
