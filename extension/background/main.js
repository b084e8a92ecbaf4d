/** The browser stops this worker whenever it likes, so it keeps no state and listens from its first line. */

import { hideSettingsFromTabs, onSettingsChanged } from "../settings/storage.js";
import { createMenu, onMenuChosen } from "./menu.js";
import { answerRequest } from "./requests.js";
import { applySettingsToTabs } from "./tabs.js";

hideSettingsFromTabs();

chrome.runtime.onInstalled.addListener(({ reason }) => {
  createMenu();
  applySettingsToTabs();
  if (reason === "install") chrome.runtime.openOptionsPage();
});
chrome.runtime.onStartup.addListener(applySettingsToTabs);
chrome.runtime.onMessage.addListener(answerRequest);
chrome.contextMenus.onClicked.addListener(onMenuChosen);
onSettingsChanged(applySettingsToTabs);
