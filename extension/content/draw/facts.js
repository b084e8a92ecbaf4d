/** A verdict's facts in words, for the panel and for the report that a user saves. */

import { percent, text } from "../../common/text.js";

/**
 * @typedef {object} Checked
 * @property {import("../../common/protocol.js").Done} result
 * @property {string} image The address that was checked, or the data URL that was uploaded.
 * @property {"post" | "profile"} kind
 */

/** One image in so many is taken to be generated. For profile photos it is the most that studies found. */
const GENERATED_ONE_IN = { post: 10, profile: 2000 };

/** @param {Checked} checked */
export function errorRates({ result, kind }) {
  if (!result.error_rates) return null;
  const { real_flagged: falseAlarms, generated_missed: missed } = result.error_rates;
  const oneIn = GENERATED_ONE_IN[kind];
  const wrongBadges = (oneIn - 1) * falseAlarms;
  return {
    rates: [
      { share: percent(falseAlarms), of: text("rateFalseAlarms") },
      { share: percent(missed), of: text("rateMissed") },
      { share: percent(wrongBadges / (wrongBadges + 1 - missed)), of: text("rateWrongBadges") },
    ],
    assumption: text(`assumption_${kind}`, oneIn.toLocaleString(text("language"))),
  };
}

/** @param {Checked} checked */
export function reasons({ result }) {
  // The error rates have a section of their own.
  return result.evidence.filter(({ code }) => code !== "error_rates").map((reason) => reason.text);
}

/**
 * @param {Checked} checked
 * @returns {[name: string, value: string][]}
 */
export function credentials({ result: { provenance } }) {
  if (!provenance) return [];
  const { claim, signature, signer, tool } = provenance;
  /** @type {[string, string | null][]} */
  const rows = [
    [text("claim"), text(`claim_${claim}`)],
    [text("signature"), text(`signature_${signature}`)],
    [text(signature === "trusted" ? "signer" : "claimedSigner"), signer],
    [text("tool"), tool],
  ];
  return rows.flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/** @param {Checked} checked */
export function decision({ result: { review } }) {
  const day = review && new Date(review.time).toLocaleDateString(text("language"), { dateStyle: "long" });
  return review && text(`review_${review.decision}`, day ?? "");
}

/**
 * @param {Checked} checked
 * @param {Date} time
 */
export function reportText(checked, time) {
  const { badge, url, sha256, model, score } = checked.result;
  const errors = errorRates(checked);
  const section = (/** @type {string} */ heading, /** @type {string[]} */ lines) =>
    lines.length > 0 ? `${text(heading)}\n${lines.map((line) => `- ${line}`).join("\n")}` : null;
  const parts = [
    text("reportTitle", badge.text),
    badge.explanation,
    decision(checked),
    section("reportFile", [
      // A query may hold a signature that opens the image to anyone.
      url ? text("reportAddress", url.replace(/\?.*/, "")) : text("reportUploaded"),
      `SHA-256: ${sha256}`,
      text("reportTime", time.toISOString().replace(/\.\d+/, "")),
      text("reportModel", model),
      ...(score === null ? [] : [text("reportScore", score.toFixed(3))]),
    ]),
    section("reasons", reasons(checked)),
    section(
      "credentials",
      credentials(checked).map((row) => row.join(": ")),
    ),
    errors &&
      section("errorRates", [...errors.rates.map(({ share, of }) => `${share} ${of}`), errors.assumption]),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
