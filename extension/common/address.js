/**
 * An http(s) URL, or null for anything else.
 * @param {string | undefined} address
 */
export function webUrl(address) {
  const url = URL.parse(address ?? "");
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : null;
}
