/** @type {import("./index.js").Site} */
export const bluesky = {
  hosts: ["bsky.app"],
  messagePages: /^\/messages(\/|$)/,
};
