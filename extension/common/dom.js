/**
 * A new element. Strings become text nodes, so nothing from a server or a page is parsed as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * A button that only the user can press: clicks made by a page's script are ignored.
 * @param {Record<string, string>} attributes
 * @param {Node | string} label
 * @param {() => void} onPress
 */
export function button(attributes, label, onPress) {
  const node = element("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", (event) => {
    if (event.isTrusted) onPress();
  });
  return node;
}

/**
 * Listen for the user's own events, ahead of the page's elements.
 * @template {keyof WindowEventMap} Type
 * @param {Type} type
 * @param {(event: WindowEventMap[Type]) => void} listener
 * @param {AbortSignal} [signal]
 */
export function onUserEvent(type, listener, signal) {
  addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
}
