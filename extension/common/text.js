/**
 * The text of a message in `_locales`, in the browser's language.
 * @param {string} name
 * @param {string[]} values
 */
export function text(name, ...values) {
  return chrome.i18n.getMessage(name, values);
}

/**
 * A rate as a percentage, never rounded to a certainty.
 * @param {number} share
 */
export function percent(share) {
  const maximumFractionDigits = share < 0.02 ? 1 : 0;
  const shown = Math.min(0.99, Math.max(0.001, share));
  return shown.toLocaleString(text("language"), { style: "percent", maximumFractionDigits });
}
