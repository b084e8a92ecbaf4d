import { invitationUrl } from "../common/address.js";
import { element } from "../common/dom.js";
import { ask, askTopFrame } from "../common/protocol.js";
import { text } from "../common/text.js";
import { siteOf, sitesSwitchedOn, switchOff, switchOn } from "../settings/switches.js";
import { confirmInvitation } from "./invitation.js";
import { byId, translatePage } from "./page.js";
import { showServerStatus } from "./server-status.js";

const REFRESH_MS = 500;
const MAX_FRAME_SWITCHES = 3;

translatePage();

const settings = byId("settings", HTMLButtonElement);
settings.addEventListener("click", () => chrome.runtime.openOptionsPage());
showServerStatus(byId("status", HTMLElement), (state) => {
  settings.classList.toggle("primary", state === "unpaired" || state === "refused");
});

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const site = siteOf(tab?.url);
const invitation = invitationUrl(tab?.url);
const note = byId("note", HTMLElement);
/** @type {Set<string>} */
const listed = new Set();

if (invitation) confirmInvitation(byId("confirmation", HTMLElement), invitation);
if (!site || tab?.id === undefined) {
  note.textContent = text("pageClosed");
} else {
  note.textContent = text(tab.incognito ? "privateWindow" : "reviewersNotice");
  if (!tab.incognito) await addSwitch(site, "automaticBadges");
  startChecks(tab.id);
}

/**
 * @param {string} site
 * @param {string} heading
 */
async function addSwitch(site, heading) {
  listed.add(site);
  const toggle = element("input", { type: "checkbox", role: "switch", "aria-describedby": "note" });
  toggle.checked = (await sitesSwitchedOn()).includes(site);
  toggle.addEventListener("change", async () => {
    if (toggle.checked) toggle.checked = await switchOn(site);
    else await switchOff(site);
  });
  const name = element("span", {}, element("strong", {}, text(heading)), " ", element("span", {}, site));
  byId("switches", HTMLElement).append(element("label", { class: "row" }, name, toggle));
}

/** @param {number} tabId */
function startChecks(tabId) {
  /** @param {"checkPage" | "pickImage"} name */
  async function start(name) {
    const isStarted = await ask("notifyTab", tabId, { name });
    if (!isStarted) note.textContent = text("pageClosed");
    else if (name === "pickImage") close();
  }

  byId("check-page", HTMLElement).addEventListener("click", () => start("checkPage"));
  byId("pick-image", HTMLElement).addEventListener("click", () => start("pickImage"));
  byId("checks", HTMLElement).hidden = false;
  showSummary(tabId);
}

/** @param {number} tabId */
async function showSummary(tabId) {
  const summary = await askTopFrame(tabId, "summary");
  setTimeout(showSummary, REFRESH_MS, tabId);
  if (!summary) return;
  const { flagged, unflagged, failed } = summary.counts;
  for (const [id, count] of Object.entries({ checked: flagged + unflagged, flagged, failed })) {
    byId(id, HTMLElement).textContent = count.toLocaleString(text("language"));
  }
  if (tab?.incognito || !(await sitesSwitchedOn()).includes(site ?? "")) return;
  for (const embedded of summary.frames.map(siteOf)) {
    if (embedded && !listed.has(embedded) && listed.size <= MAX_FRAME_SWITCHES) {
      await addSwitch(embedded, "embeddedFrom");
    }
  }
}
