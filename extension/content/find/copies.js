/** Which addresses stand for a picture, and whether the server may be given them. */

import { webUrl } from "../../common/address.js";
import { bestCopy } from "../../sites/index.js";

const MAX_URL_LENGTH = 8192;

/** An address may hold commas, so only white space ends it. */
const SRCSET_ENTRY = /([^\s,]\S*?)(?:,+(?=\s|$)|\s+([\d.]+)[wx]|\s*$)/g;

/**
 * The addresses to try, best first and the shown one last. Empty if the server can have none.
 * @param {string} source
 * @param {Element} [element]
 */
export function copiesOf(source, element) {
  const shown = sendableUrl(source);
  if (!shown) return [];
  const largest = (element instanceof HTMLImageElement && sendableUrl(largestInSrcset(element))) || shown;
  return [...new Set([bestCopy(largest), shown])];
}

/** @param {HTMLImageElement} image */
function largestInSrcset(image) {
  const sources = image.parentElement instanceof HTMLPictureElement ? image.parentElement.children : [image];
  for (const source of sources) {
    const entries = [...(source.getAttribute("srcset") ?? "").matchAll(SRCSET_ENTRY)].map(
      ([, address = "", size = "1"]) => ({
        url: URL.parse(address, image.baseURI)?.href,
        size: Number(size),
      }),
    );
    if (source === image) entries.push({ url: image.src, size: 1 });
    // The other sources of a <picture> may be other pictures.
    if (entries.some(({ url }) => url === image.currentSrc)) {
      return entries.reduce((largest, entry) => (entry.size > largest.size ? entry : largest)).url;
    }
  }
  return undefined;
}

/**
 * The address without password or fragment. Null if the server cannot or must not have it.
 * @param {string | undefined} source
 */
function sendableUrl(source) {
  const url = webUrl(source);
  if (!url) return null;
  url.username = url.password = url.hash = "";
  // A placeholder such as src="#" resolves to the page's own address.
  const pages = [location.href, document.baseURI].map((address) => address.split("#")[0]);
  const isThisPage = pages.includes(url.href) && !document.contentType.startsWith("image/");
  return isThisPage || url.href.length > MAX_URL_LENGTH ? null : url.href;
}
