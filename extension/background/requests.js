/** Answers requests, each according to who sent it. */

import { causeOf, Failure } from "../common/failure.js";
import { askTopFrame } from "../common/protocol.js";
import { text } from "../common/text.js";
import { readSettings } from "../settings/storage.js";
import { chooseSite, siteOf, sitesSwitchedOn } from "../settings/switches.js";
import { checkUpload, checkUrls, reportVerdict } from "./api.js";
import { capture } from "./capture.js";
import { showCount, showProblem } from "./icon.js";
import { pairByInvitation, pairByKey } from "./pairing.js";
import { refuseWhileLimited, serverState, withServer } from "./server.js";
import { notify } from "./tabs.js";

/** @type {import("../common/protocol.js").TrustedRequests} */
const trustedRequests = { serverState, pairByInvitation, pairByKey, chooseSite, notifyTab: notify };

/**
 * @param {{name: string, args: unknown[]}} request
 * @param {chrome.runtime.MessageSender} sender
 * @param {(reply: object) => void} reply
 */
export function answerRequest({ name, args }, sender, reply) {
  /** @type {Record<string, Function>} */
  const allowed = sender.origin === location.origin ? trustedRequests : tabRequests(sender);
  const handler = Object.hasOwn(allowed, name) && allowed[name];
  if (!handler) return false;
  handler(...args).then(
    (/** @type {unknown} */ value) => reply({ value }),
    (/** @type {unknown} */ error) => reply({ error: causeOf(error) }),
  );
  return true;
}

/**
 * @param {chrome.runtime.MessageSender} sender
 * @returns {import("../common/protocol.js").TabRequests | {}}
 */
function tabRequests({ tab, frameId, origin }) {
  const tabId = tab?.id;
  if (!tab || tabId === undefined) return {};

  /** A frame needs its own site and the page's both switched on. */
  const isAutomatic = async () => {
    const switchedOn = await sitesSwitchedOn();
    const addresses = frameId === 0 ? [origin] : [origin, tab.url];
    return !tab.incognito && addresses.every((address) => switchedOn.includes(siteOf(address) ?? ""));
  };

  return /** @satisfies {import("../common/protocol.js").TabRequests} */ ({
    async behaviour() {
      const { treatment, corner, allVerdicts, profilePhotos } = await readSettings();
      return { treatment, corner, allVerdicts, profilePhotos, automatic: await isAutomatic() };
    },

    async check(urls, reason, wait) {
      // A tab may not yet have heard that its site was switched off.
      if (reason === "automatic" && !(await isAutomatic())) throw new Failure("switched_off");
      if (reason !== "click") {
        const mayBePrivate = frameId !== 0 && (await askTopFrame(tabId, "hasPrivateFrame")) !== false;
        if (mayBePrivate) throw new Failure("switched_off");
        await refuseWhileLimited();
      }
      const priority = reason === "click" ? "user" : "feed";
      return withServer((server) => checkUrls(server, { urls, priority, wait }));
    },

    upload: (dataUrl) => withServer((server) => checkUpload(server, dataUrl)),
    report: (sha256, image, note) => withServer((server) => reportVerdict(server, sha256, image, note)),
    capture: (area) => capture(tab, area),
    tellTopFrame: (progress) =>
      chrome.tabs.sendMessage(tabId, { name: "progress", progress }, { frameId: 0 }),
    showOnIcon: (flagged, trouble) =>
      trouble ? showProblem(tabId, text(`state_${trouble}`)) : showCount(tabId, flagged),
    openOptions: () => chrome.runtime.openOptionsPage(),
  });
}
