/** @type {import("./index.js").Site} */
export const bluesky = {
  hosts: ["bsky.app"],
  messagePages: /^\/messages(\/|$)/,
  profilePhotos: /\/img\/avatar(_thumbnail)?\//,
  bestCopy: (url) =>
    url
      .replace("/img/feed_thumbnail/", "/img/feed_fullsize/")
      .replace("/img/avatar_thumbnail/", "/img/avatar/"),
};
