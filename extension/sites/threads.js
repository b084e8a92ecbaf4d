/** @type {import("./index.js").Site} */
export const threads = {
  hosts: ["threads.com", "threads.net"],
  messagePages: /^\/messages(\/|$)/,
};
