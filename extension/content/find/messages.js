/** Tells private messages, which are never checked unasked, from the rest of a page. */

import { onUserEvent } from "../../common/dom.js";
import { rulesByMarker, rulesFor } from "../../sites/index.js";
import { closest, elementsIn } from "./tree.js";

const DIALOGS = 'dialog, [role="dialog"], [aria-modal="true"], [popover]';

/**
 * Remembered because a message's picture outlives its context: it opens in a lightbox outside the chat,
 * and stays on screen for a moment after the address has changed.
 * @type {Set<string>}
 */
const seenInMessages = new Set();

/** A lightbox that a chat opened may show its picture, and the next ones, under addresses not yet seen. */
let cameFromChat = false;

onUserEvent("click", (event) => {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return;
  cameFromChat = inMessages(target) || (cameFromChat && closest(target, DIALOGS) !== null);
});

/**
 * @param {Element} element
 * @param {string} source
 */
export function isPrivate(element, source) {
  // A feed's images are removed after the address has changed to that of the messages.
  if (element.isConnected && (inMessages(element) || (cameFromChat && closest(element, DIALOGS)))) {
    seenInMessages.add(source);
  }
  return seenInMessages.has(source);
}

/** A frame cannot see where it lies, and we cannot tell which frame asks, so one in a chat speaks for all. */
export function hasPrivateFrame() {
  const frames = rulesHere() ? elementsIn(document) : document.querySelectorAll("iframe").values();
  return isMessagePage() || frames.some((node) => node.localName === "iframe" && inMessages(node));
}

/** @param {Element} element */
function inMessages(element) {
  const chats = rulesHere()?.chats;
  return isMessagePage() || closest(element, `[role="log"]${chats ? `, ${chats}` : ""}`) !== null;
}

function isMessagePage() {
  return rulesHere()?.messagePages.test(location.pathname) ?? false;
}

/** Not from `location`, which says nothing in a frame that its page wrote. */
const RULES_OF_HOST = rulesFor(URL.parse(window.origin)?.hostname ?? "");

function rulesHere() {
  return RULES_OF_HOST ?? rulesByMarker();
}
