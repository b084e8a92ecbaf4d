/** @type {import("./index.js").Site} */
export const reddit = {
  hosts: ["reddit.com"],
  messagePages: /^\/(chat|message|room)(\/|$)/,
  chats: "rs-app",
};
