import { fromDataUrl, toDataUrl } from "../common/data-url.js";
import { Failure } from "../common/failure.js";

/**
 * A PNG of part of a tab. It is cut out here, so that the rest of the screen goes nowhere.
 * @param {chrome.tabs.Tab} tab
 * @param {import("../common/protocol.js").Area} area
 */
export async function capture({ id, windowId }, { x, y, width, height }) {
  const screenshot = await chrome.tabs.captureVisibleTab(windowId, { format: "png" }).catch(() => undefined);
  // The browser captures whichever tab is in front by then.
  const [inFront] = await chrome.tabs.query({ active: true, windowId });
  if (!screenshot || inFront?.id !== id) throw new Failure("no_pixels");
  const screen = await createImageBitmap(await fromDataUrl(screenshot));
  const canvas = new OffscreenCanvas(Math.round(width * screen.width), Math.round(height * screen.height));
  canvas.getContext("2d")?.drawImage(screen, -Math.round(x * screen.width), -Math.round(y * screen.height));
  return toDataUrl(await canvas.convertToBlob());
}
