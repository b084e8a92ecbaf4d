/** @type {import("./index.js").Site} */
export const mastodon = {
  marker: "mastodon",
  messagePages: /^(\/deck)?\/conversations(\/|$)/,
  chats: ".conversation, .status-direct, .status__wrapper-direct, .detailed-status-direct",
  profilePhotos: /\/accounts\/avatars\//,
  bestCopy: (url) => url.replace(/(\/media_attachments\/files\/[\d/]+\/)small\//, "$1original/"),
};
