/** Which picture an element shows: as an image, as a video's poster, or as its background. */

const CSS_URL = /url\("((?:[^"\\]|\\.)*)"\)/;

/** @param {Element} element */
export function isMedia(element) {
  return ["img", "video", "image"].includes(element.localName);
}

/**
 * The picture's address, loaded or not. Empty if there is none.
 * @param {Element} element
 */
export function sourceOf(element) {
  if (element instanceof HTMLImageElement) return element.currentSrc || element.src;
  if (element instanceof HTMLVideoElement) return element.poster;
  if (element instanceof SVGImageElement) return URL.parse(element.href.baseVal, element.baseURI)?.href ?? "";
  // The page's own background is decoration.
  if (element === document.body || element === document.documentElement) return "";
  return CSS_URL.exec(getComputedStyle(element).backgroundImage)?.[1]?.replace(/\\(.)/g, "$1") ?? "";
}

/**
 * The address of the picture on show. Empty while another loads, and once a video has replaced its poster.
 * @param {Element} element
 */
export function shownSource(element) {
  // Pages stretch a clear image of one pixel as a placeholder, or as a shield over the real one.
  if (element instanceof HTMLImageElement && !(element.complete && element.naturalWidth > 1)) return "";
  if (element instanceof HTMLVideoElement && (element.played.length > 0 || element.currentTime > 0))
    return "";
  return sourceOf(element);
}

/** @param {string} source */
export function isDrawing(source) {
  return /^data:image\/svg|^[^?#]*\.svg($|[?#])/i.test(source);
}
