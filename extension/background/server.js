/** The paired server, and its state. */

import { causeOf, Failure, troubleOf } from "../common/failure.js";
import { readSettings } from "../settings/storage.js";
import { keyName } from "./api.js";

/**
 * Make a call with the paired server's address and key.
 * @template Answer
 * @param {(access: import("./api.js").Access) => Promise<Answer>} call
 */
export async function withServer(call) {
  const { server } = await readSettings();
  if (!server) throw new Failure("unpaired");
  try {
    return await call(server);
  } catch (error) {
    if (error instanceof Failure && error.code === "rate_limited") {
      await chrome.storage.session.set({ limitedUntil: Date.now() + (error.retryAfterMs ?? 0) });
    }
    throw error;
  }
}

/** Spares the server from other tabs while it has asked one of them to wait. */
export async function refuseWhileLimited() {
  const { limitedUntil } = await chrome.storage.session.get({ limitedUntil: 0 });
  const retryAfterMs = Number(limitedUntil) - Date.now();
  if (retryAfterMs > 0) throw new Failure("rate_limited", { retryAfterMs });
}

/** @returns {Promise<import("../common/protocol.js").ServerState>} */
export async function serverState() {
  try {
    await withServer(keyName);
    await refuseWhileLimited();
    return "paired";
  } catch (error) {
    return troubleOf(causeOf(error)) ?? "unreachable";
  }
}
