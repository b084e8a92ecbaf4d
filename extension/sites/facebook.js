/** @type {import("./index.js").Site} */
export const facebook = {
  hosts: ["facebook.com"],
  messagePages: /^\/(messages|messenger_media)(\/|$)/,
  chats: '[data-pagelet^="MW"], [data-pagelet^="MAW"], [data-pagelet="ChatTab"]',
  profilePhotos: /\/v\/t[\d.]+-1\//,
};
