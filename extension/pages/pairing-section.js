import { webUrl } from "../common/address.js";
import { Failure } from "../common/failure.js";
import { ask } from "../common/protocol.js";
import { updateSettings } from "../settings/storage.js";
import { onSubmit } from "./form.js";
import { byId } from "./page.js";
import { showServerStatus } from "./server-status.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function startPairingSection() {
  const unpair = byId("unpair", HTMLButtonElement);
  unpair.addEventListener("click", () => updateSettings(() => ({ server: null })));
  showServerStatus(byId("status", HTMLElement), (state) => {
    unpair.hidden = state === "unpaired";
    byId("pairing", HTMLElement).hidden = state === "paired" || state === "testing";
  });
  startInvitationForms();
  startKeyForm();
}

function startInvitationForms() {
  const pasteForm = byId("invitation-form", HTMLFormElement);
  const confirmForm = byId("confirm-form", HTMLFormElement);
  const link = byId("invitation", HTMLInputElement);

  /** @param {boolean} confirming */
  function setConfirming(confirming) {
    pasteForm.hidden = confirming;
    confirmForm.hidden = !confirming;
    (confirming ? confirmForm : link).focus();
  }

  onSubmit(pasteForm, () => {
    const { origin, protocol, hostname } = invitationUrl(link.value);
    byId("invited-by", HTMLElement).textContent = origin;
    byId("unencrypted", HTMLElement).hidden = protocol === "https:" || LOOPBACK.test(hostname);
    setConfirming(true);
  });
  onSubmit(confirmForm, async () => {
    const { origin, hash } = invitationUrl(link.value);
    await ask("pairByInvitation", origin, hash.slice(1));
    confirmForm.reset();
  });
  confirmForm.addEventListener("reset", () => {
    pasteForm.reset();
    setConfirming(false);
  });
}

/** @param {string} link */
function invitationUrl(link) {
  const url = webUrl(link);
  if (url?.pathname !== "/invite" || !url.hash) throw new Failure("not_invitation");
  return url;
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
