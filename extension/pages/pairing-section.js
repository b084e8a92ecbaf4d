import { invitationUrl, webUrl } from "../common/address.js";
import { Failure } from "../common/failure.js";
import { ask } from "../common/protocol.js";
import { updateSettings } from "../settings/storage.js";
import { onSubmit } from "./form.js";
import { confirmInvitation } from "./invitation.js";
import { byId } from "./page.js";
import { showServerStatus } from "./server-status.js";

export function startPairingSection() {
  const unpair = byId("unpair", HTMLButtonElement);
  unpair.addEventListener("click", () => updateSettings(() => ({ server: null })));
  showServerStatus(byId("status", HTMLElement), (state) => {
    unpair.hidden = state === "unpaired";
    byId("pairing", HTMLElement).hidden = ["paired", "limited", "testing"].includes(state);
  });
  startInvitationForm();
  startKeyForm();
}

function startInvitationForm() {
  const form = byId("invitation-form", HTMLFormElement);
  const field = byId("invitation", HTMLInputElement);

  /** @param {URL} link */
  async function confirm(link) {
    await confirmInvitation(byId("confirmation", HTMLElement), link);
    form.reset();
    field.focus();
  }

  onSubmit(form, () => {
    const link = invitationUrl(field.value);
    if (!link) throw new Failure("not_invitation");
    confirm(link);
  });
  const opened = invitationUrl(decodeURIComponent(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname);
  if (opened) confirm(opened);
}

function startKeyForm() {
  const form = byId("key-form", HTMLFormElement);
  onSubmit(form, async () => {
    const url = webUrl(byId("address", HTMLInputElement).value);
    const key = byId("key", HTMLInputElement).value.trim();
    if (!url) throw new Failure("not_address");
    // Other characters cannot go in a header, and the request would fail as if the server were down.
    if (!/^[ -~]+$/.test(key)) throw new Failure("not_key");
    await ask("pairByKey", url.origin, key);
    form.reset();
  });
}
