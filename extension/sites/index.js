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
 * @property {string} [marker] The id of an element that identifies software which runs on any domain.
 * @property {RegExp} messagePages The paths of its direct messages.
 * @property {string} [chats] A selector for private messages shown on its other pages.
 * @property {RegExp} [profilePhotos] The addresses of its profile photos.
 * @property {(url: string) => string} [bestCopy] Changes only its own addresses, and never a signed one.
 */

const SITES = [bluesky, facebook, instagram, linkedin, messenger, reddit, threads, x, mastodon];

/**
 * @param {string} hostname
 * @returns {Site | undefined}
 */
export function rulesFor(hostname) {
  return SITES.find(({ hosts }) => hosts?.some((host) => `.${hostname}`.endsWith(`.${host}`)));
}

/** The rules of software that runs on any domain, once the page has shown its marker. */
export function rulesByMarker() {
  return SITES.find(({ marker }) => marker && document.getElementById(marker));
}

/**
 * A site's pictures are embedded in other sites too, so these two go by the picture's address alone.
 * @param {string} url
 */
export function isProfileUrl(url) {
  return SITES.some(({ profilePhotos }) => profilePhotos?.test(url));
}

/** @param {string} url */
export function bestCopy(url) {
  return SITES.reduce((best, site) => site.bestCopy?.(best) ?? best, url);
}
