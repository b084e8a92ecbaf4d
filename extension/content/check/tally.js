/** The counts for a page, for the popup and the toolbar icon. Its top frame keeps those of all its frames. */

import { ask } from "../../common/protocol.js";

/** @import { Counts, Progress } from "../../common/protocol.js" */

/** What was counted is kept as one bit an address, so an endless feed takes no more memory than a short one. */
const BITS = 2 ** 20;

class Tally {
  #path = "";
  /** @type {Uint8Array | undefined} */
  #counted;
  #counts = { flagged: 0, unflagged: 0, failed: 0 };
  #onIcon = "";

  /** @param {Progress} progress */
  add(progress) {
    if (window !== window.top) return void ask("tellTopFrame", progress).catch(dropFailure);
    const counts = this.counts();
    this.#counted ??= new Uint8Array(BITS / 8);
    for (const [url, outcome] of progress.outcomes) {
      const bit = hashOf(url) % BITS;
      const [byte, mask] = [this.#counted[bit >> 3] ?? 0, 1 << (bit & 7)];
      if (!(byte & mask)) counts[outcome]++;
      this.#counted[bit >> 3] = byte | mask;
    }
    const onIcon = `${this.#path} ${counts.flagged} ${progress.trouble}`;
    if (onIcon !== this.#onIcon) ask("showOnIcon", counts.flagged, progress.trouble).catch(dropFailure);
    this.#onIcon = onIcon;
  }

  /** @returns {Counts} */
  counts() {
    // To the user, a site that changes its address has gone to another page.
    if (this.#path !== location.pathname) this.reset();
    return this.#counts;
  }

  reset() {
    this.#path = location.pathname;
    this.#counted = undefined;
    this.#counts = { flagged: 0, unflagged: 0, failed: 0 };
    this.#onIcon = "";
  }
}

export const tally = new Tally();

const dropFailure = () => "The next count will get through.";

/**
 * FNV-1a.
 * @param {string} url
 */
function hashOf(url) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < url.length; index++) hash = Math.imul(hash ^ url.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}
