/** The reviewer's place in the queue, to come back to from an image's page. */

import * as grid from "./cards.js";

const KEY = "place";

/** @returns {{ url?: string, sha256?: string }} */
export const lastPlace = () => JSON.parse(sessionStorage.getItem(KEY) ?? "{}");

export function keepPlace() {
  const { url, sha256 } = lastPlace();
  // Once decided, that image has left the list, whose head is then the place to go on from.
  if (url === location.href) grid.goTo(grid.cards.find((card) => card.dataset.image === sha256));
  sessionStorage.setItem(KEY, JSON.stringify({ url: location.href }));
  for (const card of grid.cards) {
    card.addEventListener("click", (event) => {
      if (!(/** @type {Element} */ (event.target).closest("a"))) return;
      sessionStorage.setItem(KEY, JSON.stringify({ url: location.href, sha256: card.dataset.image }));
    });
  }
}
