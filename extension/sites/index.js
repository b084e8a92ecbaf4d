import { bluesky } from "./bluesky.js";
import { facebook } from "./facebook.js";
import { instagram } from "./instagram.js";
import { linkedin } from "./linkedin.js";
import { mastodon } from "./mastodon.js";
import { messenger } from "./messenger.js";
import { reddit } from "./reddit.js";
import { threads } from "./threads.js";
import { x } from "./x.js";

/**
 * What differs on one site from any other page.
 * @typedef {object} Site
 * @property {string[]} [hosts] Its domains, subdomains included.
 * @property {string} [marker] A selector that identifies software which runs on any domain.
 * @property {RegExp} messagePages The paths of its direct messages.
 * @property {string} [chats] A selector for private messages shown on its other pages.
 */

const SITES = [bluesky, facebook, instagram, linkedin, messenger, reddit, threads, x, mastodon];

/**
 * @param {string} hostname
 * @returns {Site | undefined}
 */
export function rulesFor(hostname) {
  return SITES.find(
    ({ hosts, marker }) =>
      hosts?.some((host) => `.${hostname}`.endsWith(`.${host}`)) ||
      (marker && document.querySelector(marker)),
  );
}
