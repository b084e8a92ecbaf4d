/** @type {import("./index.js").Site} */
export const mastodon = {
  marker: "#mastodon",
  messagePages: /^(\/deck)?\/conversations(\/|$)/,
  chats: ".conversation, .status-direct, .status__wrapper-direct, .detailed-status-direct",
};
