/** @type {import("./index.js").Site} */
export const instagram = {
  hosts: ["instagram.com"],
  messagePages: /^\/direct(\/|$)/,
  chats: '[data-pagelet^="IGD"]',
  profilePhotos: /\/v\/t51\.\d+-19\//,
};
