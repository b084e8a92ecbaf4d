/** @type {import("./index.js").Site} */
export const x = {
  hosts: ["x.com", "twitter.com"],
  messagePages: /^\/(messages|i\/chat)(\/|$)/,
  chats: '[data-testid="DMDrawer" i], [data-testid^="chat-drawer"]',
  profilePhotos: /\/profile_images\//,
  // Not `orig`: it exists in one format only, and the model looks at fewer pixels than `large` has.
  bestCopy: (url) =>
    url
      .replace(/(\/media\/[\w-]+\?format=\w+&name=)\w+$/, "$1large")
      .replace(/(\/profile_images\/\d+\/[\w-]+)_(mini|normal|bigger|x96|200x200)\./, "$1_400x400."),
};
