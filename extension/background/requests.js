/** Answers requests, each according to who sent it. */

import { causeOf, Failure } from "../common/failure.js";
import { readSettings } from "../settings/storage.js";
import { siteOf, sitesSwitchedOn } from "../settings/switches.js";
import { checkUrls } from "./api.js";
import { pairingRequests } from "./pairing.js";

/**
 * @param {{name: string, args: unknown[]}} request
 * @param {chrome.runtime.MessageSender} sender
 * @param {(reply: object) => void} reply
 */
export function answerRequest({ name, args }, sender, reply) {
  /** @type {Record<string, Function>} */
  const allowed = sender.origin === location.origin ? pairingRequests : tabRequests(sender);
  const handler = allowed[name];
  if (!handler) return false;
  handler(...args).then(
    (/** @type {unknown} */ value) => reply({ value }),
    (/** @type {unknown} */ error) => reply({ error: causeOf(error) }),
  );
  return true;
}

/**
 * @param {chrome.runtime.MessageSender} sender
 * @returns {import("../common/protocol.js").TabRequests}
 */
function tabRequests({ tab, frameId, origin }) {
  async function isAutomatic() {
    const site = siteOf(origin);
    if (!site || tab?.incognito || frameId !== 0) return false;
    return (await sitesSwitchedOn()).includes(site);
  }

  return {
    isAutomatic,

    async check(urls, priority) {
      // A tab may not yet have heard that its site was switched off.
      if (priority === "feed" && !(await isAutomatic())) throw new Failure("switched_off");
      const { server } = await readSettings();
      if (!server) throw new Failure("unpaired");
      return checkUrls(server, urls, priority);
    },

    openOptions: () => chrome.runtime.openOptionsPage(),
  };
}
