/** The queue's grid: which card is current, which are selected, and what each shows. */

/**
 * @typedef {object} Outcome the server's answer for one image
 * @property {string} sha256
 * @property {number} revision
 * @property {string | null} state null once it is deleted
 * @property {string | null} problem
 */

export const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".card")]);
const loupe = document.getElementById("loupe");
let position = 0;

export const current = () => cards[position];
/** @param {HTMLElement} card */
export const checkbox = (card) => /** @type {HTMLInputElement} */ (card.querySelector("input"));
/** @param {HTMLElement} card */
export const link = (card) => /** @type {HTMLAnchorElement} */ (card.querySelector("a"));
/** @param {HTMLElement} card */
export const copies = (card) => /** @type {HTMLElement[]} */ ([...card.querySelectorAll("[data-image]")]);
export const selected = () => cards.filter((card) => checkbox(card).checked);
export const columns = () => cards.filter((card) => card.offsetTop === cards[0]?.offsetTop).length;

/** @param {string} sha256 */
export const elementOf = (sha256) =>
  /** @type {HTMLElement | null} */ (document.querySelector(`[data-image="${sha256}"]`));

/** @param {HTMLElement | undefined} card */
export function markCurrent(card) {
  if (!card) return;
  current()?.classList.remove("current");
  position = cards.indexOf(card);
  card.classList.add("current");
  if (!loupe?.hidden) showInLoupe(card);
}

/** @param {HTMLElement | undefined} card */
export function goTo(card) {
  if (!card) return;
  markCurrent(card);
  link(card).focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

/**
 * Whether half of its picture at least is on the screen, and clear of the bar.
 * @param {HTMLElement} card
 */
export function isInSight(card) {
  const { top, height } = link(card).getBoundingClientRect();
  const floor = document.querySelector(".bar")?.getBoundingClientRect().top ?? innerHeight;
  return !loupe?.hidden || (top + height / 2 > 0 && top + height / 2 < floor);
}

/** @param {number} steps */
export const move = (steps) => goTo(cards[position + steps]);

/** @param {boolean} [open] */
export function toggleLoupe(open = Boolean(loupe?.hidden)) {
  const card = current();
  if (!loupe || !card) return;
  loupe.hidden = !open;
  if (open) showInLoupe(card);
}

/** @param {HTMLElement} card */
function showInLoupe(card) {
  // A new element, since a reused one would show the last image until this one has loaded.
  const picture = Object.assign(new Image(), { src: `${link(card).href}/preview`, alt: "The current image" });
  loupe?.replaceChildren(card.querySelector(":scope > a img") ? picture : (link(card).textContent ?? ""));
}

/**
 * Cards stay where they are, so that nothing moves under the reviewer's eyes.
 * @param {Outcome} outcome
 * @param {boolean} isDone
 */
export function show({ sha256, revision, state, problem }, isDone) {
  const element = elementOf(sha256);
  const card = element?.closest(".card");
  if (!element || !card) return;
  Object.assign(element.dataset, { revision, state: state ?? "waiting" });
  if (element === card) {
    card.classList.toggle("done", isDone && !problem);
    card.querySelector(".notice")?.remove();
    card.querySelector(".stamp")?.replaceChildren(state?.replace(/^./, (first) => first.toUpperCase()) ?? "");
  }
  if (problem) {
    const textContent = element === card ? problem : `A copy: ${problem}`;
    card.append(Object.assign(document.createElement("p"), { className: "notice problem", textContent }));
  }
}
