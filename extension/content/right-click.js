/** "Check image": finds the image that the user meant, and shows its verdict. */

import { onUserEvent } from "../common/dom.js";
import { causeOf, Failure } from "../common/failure.js";
import { ask, POLL_PAUSE_MS } from "../common/protocol.js";
import { croppedBox, imageAt, isOnScreen } from "./geometry.js";
import { Panel } from "./panel.js";
import { pickImage } from "./picker.js";
import { sendableUrl } from "./source.js";
import { checkingView, failureView, verdictView } from "./views.js";

const GIVE_UP_MS = 120_000;

/**
 * The browser's menu does not say where it was opened. Unknown at the first use on a site that is off,
 * where this script arrives after the click.
 * @type {WeakRef<HTMLImageElement> | undefined}
 */
let underLastMenu;

onUserEvent("contextmenu", ({ clientX, clientY }) => {
  const image = imageAt(clientX, clientY);
  underLastMenu = image && new WeakRef(image);
});

/** @param {{url?: string, inOtherFrame: boolean}} click */
export function checkFromMenu({ url, inOtherFrame }) {
  const clicked = underLastMenu?.deref();
  underLastMenu = undefined;
  if (inOtherFrame && url) check(url, new Panel());
  else if (inOtherFrame) new Panel().show(failureView(new Failure("frame_closed")));
  else if (url) check(url, new Panel(clicked?.currentSrc === url ? clicked : imageShowing(url)));
  else if (clicked?.isConnected) checkImage(clicked);
  else pickImage(checkImage);
}

/** @param {string} url */
function imageShowing(url) {
  const copies = [...document.images].filter(
    (image) => image.currentSrc === url && isOnScreen(croppedBox(image)),
  );
  return copies.find((image) => image.matches(":hover")) ?? copies[0];
}

/** @param {HTMLImageElement | undefined} image */
function checkImage(image) {
  if (image) check(image.currentSrc, new Panel(image));
  else new Panel().show(failureView(new Failure("no_image")));
}

/**
 * @param {string} source
 * @param {Panel} panel
 */
async function check(source, panel) {
  panel.show(checkingView());
  try {
    panel.show(verdictView(await verdictOf(source, panel.signal)));
  } catch (error) {
    panel.show(failureView(causeOf(error), () => check(source, panel)));
  }
}

/**
 * @param {string} source
 * @param {AbortSignal} signal
 */
async function verdictOf(source, signal) {
  const url = sendableUrl(source);
  if (!url) throw new Failure("no_address");
  const deadline = performance.now() + GIVE_UP_MS;
  while (!signal.aborted && performance.now() < deadline) {
    const [result] = await ask("check", [url], "user");
    if (result?.status === "done") return result;
    if (result?.status === "failed") throw new Failure(result.error.code, result.error.message);
    await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE_MS));
  }
  throw new Failure("check_timeout");
}
