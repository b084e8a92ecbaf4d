import { text } from "../common/text.js";
import { siteOf, sitesSwitchedOn, switchOff, switchOn } from "../settings/switches.js";
import { byId, translatePage } from "./page.js";
import { showServerStatus } from "./server-status.js";

translatePage();

const settings = byId("settings", HTMLButtonElement);
settings.addEventListener("click", () => chrome.runtime.openOptionsPage());
showServerStatus(byId("status", HTMLElement), (state) => {
  settings.classList.toggle("primary", state === "unpaired" || state === "refused");
});

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const site = siteOf(tab?.url);
const note = byId("note", HTMLElement);

if (!site) {
  note.textContent = text("pageClosed");
} else if (tab?.incognito) {
  note.textContent = text("privateWindow");
} else {
  const toggle = byId("switch", HTMLInputElement);
  toggle.checked = (await sitesSwitchedOn()).includes(site);
  toggle.addEventListener("change", async () => {
    if (toggle.checked) toggle.checked = await switchOn(site);
    else await switchOff(site);
  });
  byId("site", HTMLElement).textContent = site;
  byId("switch-row", HTMLElement).hidden = false;
  note.textContent = text("reviewersNotice");
}
