/** The browser stops this worker whenever it likes, so it keeps no state and listens from its first line. */

import { hideSettingsFromTabs, onSettingsChanged } from "../settings/storage.js";
import { createMenu, onMenuChosen } from "./menu.js";
import { offerPairing, welcome } from "./pairing.js";
import { answerRequest } from "./requests.js";
import { applySettingsToTabs, notifyIfRunning } from "./tabs.js";

hideSettingsFromTabs();

function setUp() {
  createMenu();
  applySettingsToTabs();
}

chrome.runtime.onInstalled.addListener(({ reason }) => {
  setUp();
  if (reason === "install") welcome();
});
chrome.runtime.onStartup.addListener(setUp);
chrome.runtime.onMessage.addListener(answerRequest);
chrome.contextMenus.onClicked.addListener(onMenuChosen);
chrome.commands.onCommand.addListener((_, tab) => tab?.id && notifyIfRunning(tab.id, { name: "focusBadge" }));
chrome.tabs.onUpdated.addListener((_, { status }, tab) => status === "complete" && offerPairing(tab));
onSettingsChanged(applySettingsToTabs);
