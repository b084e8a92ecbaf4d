/** @type {import("./index.js").Site} */
export const reddit = {
  hosts: ["reddit.com"],
  messagePages: /^\/(chat|message|room)(\/|$)/,
  chats: "rs-app",
  profilePhotos: /\/(profileIcon_|communityIcon_|snoovatar\/)/,
  bestCopy: (url) =>
    url.replace(/^https:\/\/preview\.redd\.it\/(?:[^/?]*-)?(\w+\.\w+)\?.*/, "https://i.redd.it/$1"),
};
