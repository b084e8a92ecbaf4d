/** The shadow root that holds what we draw, outside the page's layout and its styles. */

import { element } from "../../common/dom.js";
import { closest, LAYER_TAG } from "../find/tree.js";

/** The browser draws these over everything else, and a modal dialog makes the rest inert. */
const TOP_LAYER = ":modal:not(img, video, canvas, iframe), :popover-open";

/** Constructed sheets apply even where the page's Content Security Policy forbids styles. */
const sheets = await Promise.all(
  ["common/theme.css", "content/draw/badge.css", "content/draw/panel.css"].map(async (path) => {
    const css = await (await fetch(chrome.runtime.getURL(path))).text();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    return sheet;
  }),
);

/** @type {WeakMap<Element, {host: HTMLElement, layer: HTMLElement}>} */
const layers = new WeakMap();

/**
 * The element to draw in for a picture.
 * @param {Element} [picture]
 */
export function layerFor(picture) {
  const onTop = picture ? closest(picture, TOP_LAYER) : document.querySelector("dialog:modal");
  const parent = onTop ?? document.documentElement;
  const made = layers.get(parent) ?? createLayer();
  layers.set(parent, made);
  if (!made.host.isConnected) parent.append(made.host);
  return made.layer;
}

/** @param {Event} event */
export function isInLayer(event) {
  return event.composedPath().some((node) => node instanceof Element && node.localName === LAYER_TAG);
}

function createLayer() {
  const host = document.createElement(LAYER_TAG);
  const layer = element("div", { class: "layer" });
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = sheets;
  root.append(layer);
  // The page would take these as a click outside its lightbox, or as one of its shortcuts.
  for (const type of ["click", "pointerdown", "mousedown", "keydown", "keypress", "keyup", "paste"]) {
    layer.addEventListener(type, (event) => event.stopPropagation());
  }
  return { host, layer };
}

/**
 * Do something while nothing of ours is on screen.
 * @template Answer
 * @param {() => Promise<Answer>} action
 */
export async function whileUnmarked(action) {
  const [sheet] = sheets;
  sheet?.insertRule(".layer, .layer * { opacity: 0 !important }");
  try {
    // The second callback runs once the first frame is drawn.
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return await action();
  } finally {
    sheet?.deleteRule(0);
  }
}
