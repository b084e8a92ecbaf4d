const link = /** @type {HTMLInputElement} */ (document.getElementById("invitation"));
const button = /** @type {HTMLButtonElement} */ (document.getElementById("copy"));

button.addEventListener("click", async () => {
  // Over plain HTTP on another host there is no clipboard, and the selection has to do.
  link.select();
  await navigator.clipboard.writeText(link.value);
  button.textContent = "Copied";
});
