/** Automatic badges. Verdicts are kept by address, never by element, so a late one cannot mark the wrong image. */

import { showBadge } from "./badge.js";
import { isFeedPicture, isPrivate } from "./eligibility.js";
import { sendableUrl, shownSource } from "./source.js";
import { FeedVerdicts } from "./verdicts.js";
import { watchImages } from "./watcher.js";

/** @param {AbortSignal} signal Stops the checks and removes the badges. */
export function badgeFeed(signal) {
  /** @type {Map<HTMLImageElement, {url: string, badge?: AbortController}>} */
  const nearby = new Map();
  const verdicts = new FeedVerdicts(wantedUrls, showBadges, signal);

  function wantedUrls() {
    // Asked again at the last moment, since a page can turn into a chat without touching its images.
    return [...nearby].filter(([image]) => !isPrivate(image)).map(([, { url }]) => url);
  }

  function showBadges() {
    for (const [image, entry] of nearby) {
      const result = verdicts.get(entry.url);
      if (entry.badge || result?.badge.tone !== "alert") continue;
      entry.badge = new AbortController();
      showBadge(image, result, entry.badge);
    }
  }

  /** @param {HTMLImageElement} image */
  function forget(image) {
    nearby.get(image)?.badge?.abort();
    nearby.delete(image);
  }

  watchImages((image, isNear) => {
    const source = shownSource(image);
    const url = source && !isPrivate(image) && isNear && isFeedPicture(image) && sendableUrl(source);
    const known = nearby.get(image);
    if (url === known?.url && !known.badge?.signal.aborted) return;
    forget(image);
    if (!url) return;
    nearby.set(image, { url });
    if (verdicts.get(url)) showBadges();
    else verdicts.askSoon();
  }, signal);

  signal.addEventListener("abort", () => {
    for (const image of nearby.keys()) forget(image);
  });
}
