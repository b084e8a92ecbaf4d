/** Which pictures are worth checking without being asked for. */

import { isProfileUrl } from "../../sites/index.js";
import { isDrawing } from "./picture.js";
import { outwardsFrom } from "./tree.js";

/** In CSS pixels. Anything smaller is an icon. */
const MIN_SIDE = { post: 100, profile: 24 };

/** How many wrappers up a site may put the mask of a profile photo, or the blur of a backdrop. */
const WRAPPERS = 4;
const EMOJI = /(^|[\s/_-])(tw)?emoji(s|one)?($|[\s/_-])/i;
const PROFILE_WORDS = /avatar|profile[\s_-]?(photo|pic|image)/i;

/** Named a profile photo but larger than this, it is more likely a post about one. */
const MAX_NAMED_PROFILE_SIDE = 220;

/**
 * @param {Element} element
 * @param {string} source
 * @returns {"post" | "profile" | null} Null for icons, emoji, drawings and blurred backdrops.
 */
export function kindOf(element, source) {
  const { width, height } = element.getBoundingClientRect();
  const side = Math.min(width, height);
  if (side < MIN_SIDE.profile || isDrawing(source) || EMOJI.test(`${classOf(element)} ${source}`))
    return null;
  const styles = outwardsFrom(element)
    .take(WRAPPERS + 1)
    .map((node) => getComputedStyle(node))
    .toArray();
  if (styles.some(({ filter }) => Number(/blur\(([\d.]+)/.exec(filter)?.[1]) >= 2)) return null;

  const isSquare = side > 0.8 * Math.max(width, height);
  const isNamed = PROFILE_WORDS.test(`${classOf(element)} ${element.getAttribute("alt")}`);
  const looksLikeOne =
    styles.some((style) => isRound(style, side)) || (isNamed && side <= MAX_NAMED_PROFILE_SIDE);
  if (isProfileUrl(source) || (isSquare && looksLikeOne)) return "profile";
  return side >= MIN_SIDE.post ? "post" : null;
}

/** @param {Element} element */
function classOf(element) {
  return element.getAttribute("class") ?? "";
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {number} side
 */
function isRound({ borderTopLeftRadius: radius, clipPath }, side) {
  return clipPath.startsWith("circle") || Number.parseFloat(radius) >= (radius.endsWith("%") ? 50 : side / 2);
}
