import { text } from "../common/text.js";
import { notify } from "./tabs.js";

export async function createMenu() {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "check",
    title: text("menuCheckImage"),
    // Over some overlays and layouts, the browser sees a page or a link where the user sees an image.
    contexts: ["image", "page", "link"],
    documentUrlPatterns: ["*://*/*"],
  });
}

/**
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab} [tab]
 */
export async function onMenuChosen({ frameId = 0, mediaType, srcUrl }, tab) {
  const tabId = tab?.id;
  if (tabId === undefined) return;
  const url = mediaType === "image" ? srcUrl : undefined;
  if (await notify(tabId, frameId, { name: "menuChosen", url, inOtherFrame: false })) return;
  // The click grants access to the tab's own site only, not to frames from other sites.
  if (frameId !== 0 && (await notify(tabId, 0, { name: "menuChosen", url, inOtherFrame: true }))) return;
  await chrome.action.setBadgeText({ tabId, text: "!" });
  await chrome.action.setTitle({ tabId, title: text("pageClosed") });
}
