/** The shadow root that holds what we draw, outside the page's layout and its styles. */

import { element } from "../common/dom.js";

const TAG = "chromatell-layer";

/** Constructed sheets apply even where the page's Content Security Policy forbids styles. */
const sheets = await Promise.all(
  ["common/theme.css", "content/layer.css"].map(async (path) => {
    const response = await fetch(chrome.runtime.getURL(path));
    return new CSSStyleSheet().replace(await response.text());
  }),
);

/** @type {WeakMap<Element, {host: HTMLElement, layer: HTMLElement}>} */
const layers = new WeakMap();

/** @param {Element} node */
export function isLayer(node) {
  return node.localName === TAG;
}

/**
 * The element to draw in for an image. A modal dialog gets its own, as all outside it is covered and inert.
 * @param {Element} [image]
 */
export function layerFor(image) {
  const modal = image ? image.closest("dialog:modal") : document.querySelector("dialog:modal");
  const parent = modal ?? document.documentElement;
  const made = layers.get(parent) ?? createLayer();
  layers.set(parent, made);
  if (!made.host.isConnected) parent.append(made.host);
  return made.layer;
}

function createLayer() {
  const host = document.createElement(TAG);
  const layer = element("div", { class: "layer" });
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = sheets;
  root.append(layer);
  // The page would take these as a click outside its lightbox, or as one of its shortcuts.
  for (const type of ["click", "pointerdown", "mousedown", "keydown"]) {
    layer.addEventListener(type, (event) => event.stopPropagation());
  }
  return { host, layer };
}
