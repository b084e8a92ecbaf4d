/** @type {import("./index.js").Site} */
export const messenger = {
  hosts: ["messenger.com"],
  messagePages: /^\//,
};
