import { button, element } from "../common/dom.js";
import { Failure } from "../common/failure.js";
import { text } from "../common/text.js";
import { onSettingsChanged, readSettings } from "../settings/storage.js";
import { siteOf, sitesSwitchedOn, switchOff, switchOn } from "../settings/switches.js";
import { onSubmit } from "./form.js";
import { byId } from "./page.js";

export function startSitesSection() {
  const form = byId("site-form", HTMLFormElement);
  onSubmit(form, async () => {
    const typed = byId("site", HTMLInputElement).value.trim();
    const site = siteOf(typed.includes("://") ? typed : `https://${typed}`);
    if (!site) throw new Failure("not_site");
    if (!(await switchOn(site))) throw new Failure("access_denied");
    form.reset();
  });
  onSettingsChanged(listSites);
  listSites();
}

async function listSites() {
  const [{ sites }, switchedOn] = await Promise.all([readSettings(), sitesSwitchedOn()]);
  const rows = sites.map((site) => siteRow(site, switchedOn.includes(site)));
  byId("sites", HTMLElement).replaceChildren(...rows);
  byId("no-sites", HTMLElement).hidden = sites.length > 0;
}

/**
 * @param {string} site
 * @param {boolean} hasAccess
 */
function siteRow(site, hasAccess) {
  const row = element("li", {}, element("span", {}, site));
  if (!hasAccess) row.append(button({}, text("allowAccess"), () => switchOn(site)));
  row.append(button({ "aria-label": text("removeSite", site) }, text("remove"), () => switchOff(site)));
  return row;
}
