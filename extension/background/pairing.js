import { causeOf } from "../common/failure.js";
import { readSettings, updateSettings } from "../settings/storage.js";
import { keyName, redeemInvitation } from "./api.js";

/** @type {import("../common/protocol.js").TrustedRequests} */
export const pairingRequests = {
  async serverState() {
    const { server } = await readSettings();
    if (!server) return "unpaired";
    try {
      await keyName(server);
      return "paired";
    } catch (error) {
      return causeOf(error).code === "unauthorized" ? "refused" : "unreachable";
    }
  },

  async pairByInvitation(address, token) {
    const { key, name } = await redeemInvitation(address, token);
    await updateSettings(() => ({ server: { address, key, name } }));
  },

  async pairByKey(address, key) {
    const name = await keyName({ address, key });
    await updateSettings(() => ({ server: { address, key, name } }));
  },
};
