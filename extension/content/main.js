import { ask } from "../common/protocol.js";
import { Feed } from "./check/feed.js";
import { checkFromMenu, checkPicked } from "./check/right-click.js";
import { tally } from "./check/tally.js";
import { focusNextBadge } from "./draw/badge.js";
import { hasPrivateFrame } from "./find/messages.js";
import { elementsIn } from "./find/tree.js";

/** A smaller frame is a button or a tracker. */
const MIN_FRAME_SIDE = 150;

/** Watching while the page is parsed would mean hearing of every element. */
const parsed = new Promise((resolve) => {
  if (document.readyState === "loading") document.addEventListener("readystatechange", resolve);
  else resolve(null);
});

/** @type {Feed | undefined} */
let feed;

/** @param {{start: boolean}} options Whether to start even where the site is off. */
async function followSettings({ start }) {
  const [behaviour] = await Promise.all([ask("behaviour"), parsed]);
  if (feed) feed.behave(behaviour);
  else if (behaviour.automatic || start) feed = new Feed(behaviour);
}

function frameAddresses() {
  return elementsIn(document)
    .filter((node) => node instanceof HTMLIFrameElement)
    .filter((frame) => Math.min(frame.clientWidth, frame.clientHeight) >= MIN_FRAME_SIDE)
    .map((frame) => frame.src)
    .toArray();
}

/**
 * @param {import("../common/protocol.js").Notice} notice
 * @param {unknown} _sender
 * @param {(answer: unknown) => void} answer
 */
function onNotice(notice, _sender, answer) {
  switch (notice.name) {
    case "settingsChanged":
      return void followSettings({ start: false });
    case "checkPage":
      return void followSettings({ start: true }).then(() => feed?.checkPage());
    case "menuChosen":
      return checkFromMenu(notice, (copies, result) => feed?.learn(copies, result));
    case "pickImage":
      return window === window.top ? checkPicked((copies, result) => feed?.learn(copies, result)) : undefined;
    case "focusBadge":
      return focusNextBadge();
    case "progress":
      return tally.add(notice.progress);
    case "summary":
      return answer({ counts: tally.counts(), frames: frameAddresses() });
    case "hasPrivateFrame":
      return answer(hasPrivateFrame());
  }
}

chrome.runtime.onMessage.addListener(onNotice);

// A page kept for the Back button hears no notices while it is away.
addEventListener(
  "pageshow",
  (event) => event.isTrusted && event.persisted && followSettings({ start: false }),
);

followSettings({ start: false });
