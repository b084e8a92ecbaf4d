/** Send decisions one after another, and remember how to take them back. */

import { show } from "./cards.js";

/**
 * @typedef {object} Answer
 * @property {import("./cards.js").Outcome[]} images
 * @property {string[]} doubted the near-duplicates that went to the head of the queue
 */

const UNDO_STEPS = 100;

export class Decisions {
  #form;
  #storageKey;
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#storageKey = `undo:${form.dataset.reviewer}`;
  }

  /** @returns {string[][]} each step's images, as `sha256:revision`. They outlast a page, but not the tab. */
  get steps() {
    return JSON.parse(sessionStorage.getItem(this.#storageKey) ?? "[]");
  }

  set steps(steps) {
    sessionStorage.setItem(this.#storageKey, JSON.stringify(steps.slice(-UNDO_STEPS)));
  }

  /**
   * @param {string} action
   * @param {HTMLElement[]} elements
   * @param {string} note
   */
  decide(action, elements, note) {
    const seen = elements.map(({ dataset }) => `${dataset.image}:${dataset.revision}`);
    for (const element of elements) element.ariaBusy = "true";
    return this.#inTurn(async () => {
      try {
        const answer = await this.#post(action, seen, note);
        const step = answer.images
          .filter(({ problem }) => !problem)
          .map((made) => `${made.sha256}:${made.revision}`);
        if (step.length) this.steps = [...this.steps, step];
        return answer;
      } finally {
        for (const element of elements) element.ariaBusy = null;
      }
    });
  }

  undo() {
    return this.#inTurn(async () => {
      const step = this.steps.at(-1);
      const answer = step ? await this.#post("undo", step, "") : { images: [], doubted: [] };
      this.steps = this.steps.slice(0, -1);
      return answer;
    });
  }

  /** @param {() => Promise<Answer>} work */
  #inTurn(work) {
    const result = this.#last.then(work, work);
    this.#last = result;
    return result;
  }

  /**
   * @param {string} action
   * @param {string[]} images
   * @param {string} note
   * @returns {Promise<Answer>}
   */
  async #post(action, images, note) {
    const csrf_token = String(new FormData(this.#form).get("csrf_token"));
    const body = new URLSearchParams({ csrf_token, action, note });
    for (const image of images) body.append("image", image);
    const request = { method: "POST", body, headers: { Accept: "application/json" }, keepalive: true };
    // Not `form.action`, which the buttons of that name hide.
    const response = await fetch(this.#form.getAttribute("action") ?? "", request).catch(() => {
      throw new Error("The server cannot be reached.");
    });
    if (response.redirected) throw new Error("You are signed out. Reload the page.");
    const answer = await response.json().catch(() => ({}));
    if (!answer.images) throw new Error(answer.error?.message ?? `The server answered ${response.status}.`);
    for (const outcome of answer.images) show(outcome, action !== "undo");
    for (const [tab, size] of Object.entries(answer.sizes)) {
      document.querySelector(`[data-size="${tab}"]`)?.replaceChildren(size);
    }
    return answer;
  }
}
