/** @type {import("./index.js").Site} */
export const x = {
  hosts: ["x.com", "twitter.com"],
  messagePages: /^\/(messages|i\/chat)(\/|$)/,
  chats: '[data-testid="DMDrawer" i], [data-testid^="chat-drawer"]',
};
