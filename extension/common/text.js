/**
 * The text of a message in `_locales`, in the browser's language.
 * @param {string} name
 * @param {string[]} values
 */
export function text(name, ...values) {
  return chrome.i18n.getMessage(name, values);
}
