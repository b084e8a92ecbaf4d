/** Which address stands for an image, and whether the server may be given it. */

import { webUrl } from "../common/address.js";

const MAX_URL_LENGTH = 8192;

/**
 * The address of the picture on show. Null while another is loading, or when it is broken.
 * @param {HTMLImageElement} image
 */
export function shownSource(image) {
  return image.complete && image.naturalWidth > 0 ? image.currentSrc : null;
}

/**
 * The address to send, without password or fragment. Null if the server cannot or must not have it.
 * @param {string} source
 */
export function sendableUrl(source) {
  const url = webUrl(source);
  if (!url) return null;
  url.username = url.password = url.hash = "";
  // A placeholder such as src="#" resolves to the page's own address.
  const isThisPage = url.href === location.href.split("#")[0] && !document.contentType.startsWith("image/");
  return isThisPage || url.href.length > MAX_URL_LENGTH ? null : url.href;
}
