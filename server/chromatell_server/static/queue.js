/** The review queue: its keys, its buttons and its status line. */

import * as grid from "./cards.js";
import { Decisions } from "./decisions.js";
import { keepPlace } from "./place.js";
import { onShortcuts } from "./shortcuts.js";

/** @type {Record<string, string>} */
const PAST = { confirm: "Confirmed", overturn: "Overturned", skip: "Skipped", undo: "Undid" };
const input = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const count = (/** @type {number} */ n, /** @type {string} */ noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

if (matchMedia("(max-width: 48rem)").matches) document.querySelector(".filters")?.removeAttribute("open");
showCurrentTab();
onShortcuts({
  "/": () => input("search").select(),
  "?": () => document.getElementById("shortcuts")?.togglePopover(),
  r() {
    const head = new URL(location.href);
    head.searchParams.delete("after");
    head.hash = "";
    location.assign(head);
  },
});
const queue = document.querySelector("form#queue");
if (queue instanceof HTMLFormElement) review(queue);

/** On a phone the tabs scroll sideways. */
function showCurrentTab() {
  const tab = /** @type {HTMLElement} */ (document.querySelector(".tabs [aria-current]"));
  tab.parentElement?.scrollTo({ left: tab.offsetLeft - tab.offsetWidth });
}

/** @param {HTMLFormElement} form */
function review(form) {
  const decisions = new Decisions(form);
  const [note, all, undoButton] = [input("note"), input("all"), input("undo")];

  /** @param {string} text */
  function say(text, isProblem = false) {
    Object.assign(input("status"), { textContent: text, className: isProblem ? "problem" : "" });
    undoButton.disabled = !decisions.steps.length;
  }

  function showSelection() {
    const { length } = grid.selected();
    all.checked = length === grid.cards.length;
    say(length ? `${count(length, "image")} selected.` : "Decide on the outlined image.");
  }

  /**
   * @param {HTMLElement[]} cards
   * @param {boolean} checked
   */
  function select(cards, checked) {
    for (const card of cards) grid.checkbox(card).checked = checked;
    showSelection();
  }

  /**
   * @param {string} action
   * @param {import("./decisions.js").Answer} answer
   */
  function report(action, { images: outcomes, doubted }) {
    const problems = outcomes.flatMap(({ problem }) => problem ?? []);
    const done = outcomes.length - problems.length;
    const isFinished = grid.cards.every((card) => card.matches(".done"));
    const sentences = [
      done && `${PAST[action]} ${count(done, action === "undo" ? "decision" : "image")}.`,
      doubted.length && `${count(doubted.length, "near-duplicate")} went to the head of the queue.`,
      problems.length > 1 ? `${problems.length} were left as they are: see their cards.` : problems[0],
      isFinished && "This page is done: reload it (R) for more.",
    ];
    say(sentences.filter(Boolean).join(" "), problems.length > 0);
  }

  /** @param {string} action */
  async function decide(action, withCopies = false) {
    const [chosen, here, text] = [grid.selected(), grid.current(), note.value];
    if (here && !chosen.length && !grid.isInSight(here)) {
      grid.goTo(here);
      return say("Nothing was decided: the outlined image was out of sight. Here it is.", true);
    }
    const cards = chosen.length || !here ? chosen : [here];
    const elements = cards.flatMap((card) =>
      withCopies || input("with-copies").checked ? [card, ...grid.copies(card)] : card,
    );
    if (elements.some((element) => element.ariaBusy)) return;
    note.value = "";
    select(chosen, false);
    // The next image is up at once, while the decision travels.
    const later = grid.cards.slice(grid.cards.indexOf(/** @type {HTMLElement} */ (here)));
    grid.goTo(later.find((card) => !cards.includes(card) && !card.matches(".done, [aria-busy]")) ?? here);
    try {
      const answer = await decisions.decide(action, elements, text);
      report(action, answer);
      if (answer.images.every(({ problem }) => problem)) putBack(cards[0], text);
    } catch (error) {
      select(chosen, true);
      putBack(cards[0], text);
      say(`Not saved. ${/** @type {Error} */ (error).message}`, true);
    }
  }

  /**
   * The note goes back with its image, or it would be filed with the next one.
   * @param {HTMLElement | undefined} card
   * @param {string} text
   */
  function putBack(card, text) {
    if (!text || note.value) return;
    note.value = text;
    grid.goTo(card);
  }

  async function undo() {
    try {
      const answer = await decisions.undo();
      if (!answer.images[0]) return say("There is nothing to undo.");
      report("undo", answer);
      const undone = grid.elementOf(answer.images[0].sha256);
      grid.goTo(grid.cards.find((card) => card.contains(undone)));
    } catch (error) {
      say(`Not undone. ${/** @type {Error} */ (error).message}`, true);
    }
  }

  /** @param {(card: HTMLElement) => unknown} work */
  const onCurrent = (work) => () => {
    const card = grid.current();
    if (card) work(card);
  };

  onShortcuts({
    j: () => grid.move(1),
    k: () => grid.move(-1),
    arrowright: () => grid.move(1),
    arrowleft: () => grid.move(-1),
    arrowdown: () => grid.move(grid.columns()),
    arrowup: () => grid.move(-grid.columns()),
    " ": () => grid.toggleLoupe(),
    enter: onCurrent((card) => grid.link(card).click()),
    g: onCurrent((card) => /** @type {HTMLElement | null} */ (card.querySelector(".group"))?.click()),
    x: onCurrent((card) => select([card], !grid.checkbox(card).checked)),
    a: () => select(grid.cards, !all.checked),
    c: (event) => decide("confirm", event.shiftKey),
    o: (event) => decide("overturn", event.shiftKey),
    s: (event) => decide("skip", event.shiftKey),
    u: undo,
    n: () => note.focus(),
    escape() {
      document.getElementById("shortcuts")?.togglePopover(false);
      grid.toggleLoupe(false);
      select(grid.cards, false);
    },
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.submitter instanceof HTMLButtonElement) decide(event.submitter.value);
  });
  note.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    grid.goTo(grid.current());
  });
  all.addEventListener("change", () => select(grid.cards, all.checked));
  undoButton.addEventListener("click", undo);
  document.getElementById("loupe")?.addEventListener("click", () => grid.toggleLoupe(false));
  for (const card of grid.cards) {
    for (const type of ["focusin", "click"]) card.addEventListener(type, () => grid.markCurrent(card));
    grid.checkbox(card).addEventListener("change", showSelection);
  }
  grid.markCurrent(grid.current());
  keepPlace();
  showSelection();
}
