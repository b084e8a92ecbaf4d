/** The check of one picture that the user asked for, shown in a panel. */

import { causeOf, Failure, mayPass, retryPause, troubleOf } from "../../common/failure.js";
import { ask, POLL_PAUSE_MS } from "../../common/protocol.js";
import { Panel } from "../draw/panel.js";
import { verdictView } from "../draw/verdict-view.js";
import { checkingView, failureView, offerView, troubleView } from "../draw/views.js";
import { copiesOf } from "../find/copies.js";
import { kindOf } from "../find/eligibility.js";
import { isDrawing } from "../find/picture.js";
import { canScreenshot, readImage, screenshotOf } from "./pixels.js";

/** @import { Done, Result } from "../../common/protocol.js" */
/** @typedef {(copies: string[], result: Done) => void} OnVerdict */

const WAIT_SECONDS = 5;

/** The server had the file, or failed by itself, so sending the file would not help. */
const NOT_ABOUT_FETCHING = new Set([
  "check_timeout",
  "damaged",
  "decoder_crashed",
  "internal",
  "overloaded",
  "too_complex",
  "too_large",
  "too_many_pixels",
  "unexpected",
]);

export class SingleCheck {
  #source;
  #element;
  #onVerdict;
  #panel;

  /**
   * @param {string} source Empty for a canvas.
   * @param {Element | undefined} element Undefined if it lies in a frame that is closed to us.
   * @param {OnVerdict} onVerdict
   */
  constructor(source, element, onVerdict) {
    this.#source = source;
    this.#element = element;
    this.#onVerdict = onVerdict;
    this.#panel = new Panel(element);
  }

  async start() {
    if (isDrawing(this.#source)) return this.#panel.show(failureView(new Failure("drawing")));
    const copies = copiesOf(this.#source, this.#element);
    let cause = causeOf(new Failure("no_address"));
    for (const url of copies) {
      try {
        const result = await this.#verdictFrom(
          async () => (await ask("check", [url], "click", WAIT_SECONDS))[0],
        );
        if (result) this.#onVerdict(copies, result);
        return this.#show(result, url);
      } catch (error) {
        cause = causeOf(error);
      }
    }
    const retry = mayPass(cause) ? () => this.start() : undefined;
    if (NOT_ABOUT_FETCHING.has(cause.code)) this.#panel.show(failureView(cause, retry));
    else this.#panel.show(offerView(cause, "file", () => this.#sendFile(), retry));
  }

  #sendFile() {
    const element = this.#element;
    return this.#send(async () => {
      const file = await readImage(this.#source, element);
      if (file) return file;
      const cause = new Failure("no_pixels");
      if (!canScreenshot(element)) throw cause;
      // A screenshot holds whatever lies over the image too, so it needs a yes of its own.
      this.#panel.show(offerView(cause, "screenshot", () => this.#send(() => screenshotOf(element))));
      return undefined;
    });
  }

  /** @param {() => Promise<string | undefined>} read */
  async #send(read) {
    this.#panel.show(checkingView());
    try {
      const file = await read();
      if (file) this.#show(await this.#verdictFrom(() => ask("upload", file)), file);
    } catch (error) {
      const cause = causeOf(error);
      this.#panel.show(failureView(cause, mayPass(cause) ? () => this.#send(read) : undefined));
    }
  }

  /**
   * Ask until there is a verdict, waiting out trouble with the server. Gives none if the panel is closed first.
   * @param {() => Promise<Result | undefined>} request
   */
  async #verdictFrom(request) {
    this.#panel.show(checkingView());
    for (let failures = 0; !this.#panel.signal.aborted; ) {
      /** @type {Result | undefined} */
      const result = await request().catch((error) => ({ status: "failed", error: causeOf(error) }));
      if (result?.status === "done") return result;
      let pause = POLL_PAUSE_MS;
      if (result?.status === "failed") {
        const trouble = troubleOf(result.error);
        if (!trouble) throw new Failure(result.error.code, result.error);
        if (failures === 0) this.#panel.show(troubleView(trouble));
        // The user is waiting, so the pauses stay short.
        pause = retryPause(result.error, Math.min(failures++, 2));
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    return undefined;
  }

  /**
   * @param {Done | undefined} result
   * @param {string} image
   */
  #show(result, image) {
    const kind = (this.#element && kindOf(this.#element, this.#source)) ?? "post";
    if (result) this.#panel.show(verdictView({ result, image, kind }));
  }
}
