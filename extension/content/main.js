import { ask } from "../common/protocol.js";
import { badgeFeed } from "./feed.js";
import { checkFromMenu } from "./right-click.js";

let feed = new AbortController();

async function followSettings() {
  feed.abort();
  feed = new AbortController();
  const { signal } = feed;
  if ((await ask("isAutomatic")) && !signal.aborted) badgeFeed(signal);
}

chrome.runtime.onMessage.addListener((/** @type {import("../common/protocol.js").Notice} */ notice) => {
  if (notice.name === "menuChosen") checkFromMenu(notice);
  else followSettings();
});

// A page kept for the Back button hears no notices while it is away.
addEventListener("pageshow", (event) => event.isTrusted && event.persisted && followSettings());

followSettings();
