/** The page as it is drawn: through open shadow roots and slots, and without what we add to it. */

export const LAYER_TAG = "chromatell-layer";

/**
 * An element, and then all that hold it.
 * @param {Element} element
 */
export function* outwardsFrom(element) {
  /** @type {Element | null} */
  let node = element;
  while (node) {
    yield node;
    /** @type {Node | null} */
    const parent = node.assignedSlot ?? node.parentNode;
    node = parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }
}

/**
 * @param {Element} element
 * @param {string} selector
 */
export function closest(element, selector) {
  for (const node of outwardsFrom(element)) if (node.matches(selector)) return node;
  return null;
}

/**
 * @param {Element | Document | ShadowRoot} root
 * @returns {Generator<Element, void>} The root too, if it is an element.
 */
export function* elementsIn(root) {
  // A fixed list, so that the page may change while a caller takes its time.
  const inside = root.querySelectorAll("*");
  for (let index = root instanceof Element ? -1 : 0; index < inside.length; index++) {
    const element = /** @type {Element} */ (index < 0 ? root : inside[index]);
    if (element.shadowRoot && element.localName === LAYER_TAG) continue;
    yield element;
    if (element.shadowRoot) yield* elementsIn(element.shadowRoot);
  }
}

/**
 * The elements at a point of the viewport, topmost first.
 * @param {number} x
 * @param {number} y
 * @param {Document | ShadowRoot} root
 * @returns {Generator<Element, void>}
 */
export function* stackAt(x, y, root = document) {
  for (const element of root.elementsFromPoint(x, y)) {
    if (element.localName === LAYER_TAG || element.getRootNode() !== root) continue;
    if (element.shadowRoot) yield* stackAt(x, y, element.shadowRoot);
    yield element;
  }
}
