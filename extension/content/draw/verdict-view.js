/** What a panel shows of a verdict. */

import { button, element } from "../../common/dom.js";
import { text } from "../../common/text.js";
import { disputeForm } from "./dispute.js";
import { credentials, decision, errorRates, reasons, reportText } from "./facts.js";

/** @import { Checked } from "./facts.js" */

const SEARCHES = {
  "Google Lens": "https://lens.google.com/uploadbyurl?url=",
  Bing: "https://www.bing.com/images/search?view=detailv2&iss=sbi&q=imgurl:",
  TinEye: "https://tineye.com/search?url=",
};

/**
 * @param {Checked} checked
 * @param {import("./veil.js").Veil} [veil]
 */
export function verdictView(checked, veil) {
  const { badge, url } = checked.result;
  const reviewed = decision(checked);
  return [
    element("h2", { class: `tag ${badge.tone}` }, badge.text),
    element("p", {}, badge.explanation),
    reviewed && element("p", { class: "notice" }, reviewed),
    veil && veilButton(veil),
    section("reasons", element("ul", {}, ...reasons(checked).map((reason) => element("li", {}, reason)))),
    credentialsSection(checked),
    errorSection(checked),
    url && section("search", searchLinks(url)),
    footer(checked),
  ].filter((part) => part instanceof Node);
}

/**
 * @param {string} heading
 * @param {Node[]} content
 */
function section(heading, ...content) {
  return element("section", {}, element("h3", {}, text(heading)), ...content);
}

/** @param {import("./veil.js").Veil} veil */
function veilButton(veil) {
  const label = () => text(veil.isDrawn ? "showImage" : "coverImage");
  const toggle = button({}, label(), () => {
    veil.toggle();
    toggle.textContent = label();
  });
  return toggle;
}

/** @param {Checked} checked */
function credentialsSection(checked) {
  const rows = credentials(checked).flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, value),
  ]);
  return rows.length > 0 && section("credentials", element("dl", {}, ...rows));
}

/** @param {Checked} checked */
function errorSection(checked) {
  const errors = errorRates(checked);
  if (!errors) return null;
  const tiles = errors.rates.map(({ share, of }) => element("p", {}, element("strong", {}, share), ` ${of}`));
  const note = element("p", { class: "muted" }, errors.assumption);
  return section("errorRates", element("div", { class: "figures" }, ...tiles), note);
}

/** @param {string} url */
function searchLinks(url) {
  const links = Object.entries(SEARCHES).map(([name, start]) =>
    element("a", { href: start + encodeURIComponent(url), target: "_blank", rel: "noreferrer" }, name),
  );
  return element("div", { class: "links" }, ...links);
}

/** @param {Checked} checked */
function footer(checked) {
  const report = reportText(checked, new Date());
  const choices = element(
    "div",
    { class: "choices" },
    button({}, text("saveReport"), () =>
      save(report, `chromatell-${checked.result.sha256.slice(0, 12)}.txt`),
    ),
  );
  // Only a secure page has a clipboard.
  if (navigator.clipboard) choices.append(copyButton(report));
  choices.append(
    button({ class: "dispute" }, text("dispute"), () => {
      const form = disputeForm(checked, () => {
        form.remove();
        choices.hidden = false;
        choices.querySelector("button")?.focus();
      });
      choices.after(form);
      form.querySelector("textarea")?.focus();
      choices.hidden = true;
    }),
  );
  return element("footer", {}, choices);
}

/** @param {string} report */
function copyButton(report) {
  const copy = button({}, text("copyReport"), async () => {
    const outcome = await navigator.clipboard.writeText(report).then(
      () => "copied",
      () => "notCopied",
    );
    copy.textContent = text(outcome);
  });
  return copy;
}

/**
 * @param {string} report
 * @param {string} name
 */
function save(report, name) {
  const href = URL.createObjectURL(new Blob([report], { type: "text/plain;charset=utf-8" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
