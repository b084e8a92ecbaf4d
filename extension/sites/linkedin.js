/** @type {import("./index.js").Site} */
export const linkedin = {
  hosts: ["linkedin.com"],
  messagePages: /^\/messaging(\/|$)/,
  chats: '#msg-overlay, [class*="msg-overlay"]',
  profilePhotos: /\/profile-(display|framed)photo/,
};
