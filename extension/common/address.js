const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/**
 * An http(s) URL, or null for anything else.
 * @param {string | undefined} address
 */
export function webUrl(address) {
  const url = URL.parse(address ?? "");
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : null;
}

/**
 * A server's invitation link, or null for anything else.
 * @param {string | undefined} address
 */
export function invitationUrl(address) {
  const url = webUrl(address);
  return url?.pathname === "/invite" && /^#[\w-]+$/.test(url.hash) ? url : null;
}

/** @param {URL} url */
export function isLoopback({ hostname }) {
  return LOOPBACK.test(hostname);
}
