/** Reads an image in the browser, for when the server cannot fetch it. Nothing here sends anything. */

import { toDataUrl } from "../../common/data-url.js";
import { Failure } from "../../common/failure.js";
import { ask } from "../../common/protocol.js";
import { whileUnmarked } from "../draw/layer.js";
import { croppedBox } from "../find/geometry.js";

const MAX_BYTES = 30 * 2 ** 20;

/**
 * The image's own file if the page may read it, or else its pixels.
 * @param {string} source
 * @param {Element} [element]
 * @returns {Promise<string | undefined>} A data URL.
 */
export async function readImage(source, element) {
  if (source.startsWith("data:")) return source;
  // A host that lets any site read its images does so only for requests without cookies.
  const file = source && ((await download(source, "include")) ?? (await download(source, "omit")));
  if (file && file.size > MAX_BYTES) throw new Failure("too_large");
  return file ? toDataUrl(file) : drawnPixels(element);
}

/**
 * @param {string} source
 * @param {RequestCredentials} credentials
 */
async function download(source, credentials) {
  try {
    const response = await fetch(source, { credentials, cache: "force-cache" });
    const file = await response.blob();
    // Anything else, such as a page about the user's account, must not leave the browser.
    return response.ok && file.type.startsWith("image/") ? file : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Element} [element] */
function drawnPixels(element) {
  if (!(element instanceof HTMLCanvasElement || element instanceof HTMLImageElement)) return undefined;
  const canvas = document.createElement("canvas");
  canvas.width = element instanceof HTMLImageElement ? element.naturalWidth : element.width;
  canvas.height = element instanceof HTMLImageElement ? element.naturalHeight : element.height;
  const blank = canvas.toDataURL();
  try {
    canvas.getContext("2d")?.drawImage(element, 0, 0);
    const pixels = canvas.toDataURL();
    // WebGL clears its canvas after each frame.
    return pixels === blank ? undefined : pixels;
  } catch {
    return undefined; // The browser keeps another site's pixels from this page.
  }
}

/**
 * A frame does not know where on the screen it lies.
 * @param {Element} [element]
 * @returns {element is Element}
 */
export function canScreenshot(element) {
  return element !== undefined && window === window.top;
}

/**
 * The part of an element that is on screen.
 * @param {Element} element
 */
export function screenshotOf(element) {
  return whileUnmarked(() => {
    const box = croppedBox(element);
    const [left, top] = [Math.max(0, box.left), Math.max(0, box.top)];
    const [width, height] = [Math.min(innerWidth, box.right) - left, Math.min(innerHeight, box.bottom) - top];
    if (Math.min(width, height) < 1) throw new Failure("no_pixels");
    const [across, down] = [innerWidth, innerHeight];
    return ask("capture", { x: left / across, y: top / down, width: width / across, height: height / down });
  });
}
