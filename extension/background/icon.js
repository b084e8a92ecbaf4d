/** What the toolbar icon says of a tab. */

import { text } from "../common/text.js";

const COLOURS = { count: "#5b4bdb", problem: "#8f5a00" };

/**
 * @param {number} tabId
 * @param {number} flagged
 */
export function showCount(tabId, flagged) {
  const title = flagged > 0 ? text("iconFlagged", String(flagged)) : "Chromatell";
  return show(tabId, flagged > 999 ? "999+" : String(flagged || ""), COLOURS.count, title);
}

/**
 * @param {number} tabId
 * @param {string} problem
 */
export function showProblem(tabId, problem) {
  return show(tabId, "!", COLOURS.problem, text("iconProblem", problem));
}

/**
 * @param {number} tabId
 * @param {string} mark
 * @param {string} color
 * @param {string} title
 */
async function show(tabId, mark, color, title) {
  await Promise.all([
    chrome.action.setBadgeText({ tabId, text: mark }),
    chrome.action.setBadgeBackgroundColor({ tabId, color }),
    chrome.action.setTitle({ tabId, title }),
  ]);
}
