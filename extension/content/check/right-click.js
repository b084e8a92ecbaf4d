/** "Check image": finds the picture that the user meant. */

import { onUserEvent } from "../../common/dom.js";
import { Failure } from "../../common/failure.js";
import { Panel } from "../draw/panel.js";
import { failureView } from "../draw/views.js";
import { croppedBox, isOnScreen, pictureAt } from "../find/geometry.js";
import { isMedia, sourceOf } from "../find/picture.js";
import { elementsIn } from "../find/tree.js";
import { pickImage } from "./picker.js";
import { SingleCheck } from "./single-check.js";

/** @import { OnVerdict } from "./single-check.js" */

/**
 * The browser's menu does not say where it was opened. Unknown at the first use on a site that is off,
 * where this script arrives after the click.
 * @type {WeakRef<Element> | undefined}
 */
let underLastMenu;

onUserEvent("contextmenu", ({ clientX, clientY }) => {
  // Later, so that the menu does not wait for the search.
  setTimeout(() => {
    const element = pictureAt(clientX, clientY);
    underLastMenu = element && new WeakRef(element);
  });
});

/**
 * @param {{url?: string, inOtherFrame: boolean}} click
 * @param {OnVerdict} onVerdict
 */
export function checkFromMenu({ url, inOtherFrame }, onVerdict) {
  const clicked = underLastMenu?.deref();
  underLastMenu = undefined;
  if (inOtherFrame) {
    if (url) new SingleCheck(url, undefined, onVerdict).start();
    else new Panel().show(failureView(new Failure("frame_closed")));
    return;
  }
  const element = clicked?.isConnected ? clicked : url && pictureBehind(url);
  if (element) new SingleCheck(sourceOf(element), element, onVerdict).start();
  else if (url) new SingleCheck(url, undefined, onVerdict).start();
  else checkPicked(onVerdict);
}

/** @param {OnVerdict} onVerdict */
export function checkPicked(onVerdict) {
  pickImage((element) => {
    if (element) new SingleCheck(sourceOf(element), element, onVerdict).start();
    else new Panel().show(failureView(new Failure("no_image")));
  });
}

/**
 * The browser names the topmost image, which may be a clear one that a page lays over the picture.
 * @param {string} url
 */
function pictureBehind(url) {
  const copies = elementsIn(document)
    .filter((node) => isMedia(node) && sourceOf(node) === url && isOnScreen(croppedBox(node)))
    .toArray();
  const image = copies.find((node) => node.matches(":hover")) ?? copies[0];
  if (!(image instanceof HTMLImageElement && image.naturalWidth === 1)) return image;
  const { x, y, width, height } = croppedBox(image);
  return pictureAt(x + width / 2, y + height / 2);
}
