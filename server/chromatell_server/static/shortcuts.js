/**
 * Run a handler for each plain key, unless it is typed into a field or would press the focused control.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} handlers by `event.key`, in lower case
 */
export function onShortcuts(handlers) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (target.matches("textarea, select, input:not([type=checkbox])")) {
      if (key === "escape") target.blur();
      return;
    }
    if ([" ", "enter"].includes(key) && target.matches("button, summary, input, a:not(.card > a)")) return;
    // A key that is held down may move, but must not decide on a whole page.
    if (event.repeat && !/^(arrow|[jk]$)/.test(key)) return;
    if (!Object.hasOwn(handlers, key)) return;
    event.preventDefault();
    handlers[key]?.(event);
  });
}
