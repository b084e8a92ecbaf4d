/** What any page's markup can ask for, by `data-` attributes. */

for (const button of document.querySelectorAll("button[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = /** @type {HTMLInputElement} */ (
      document.getElementById(button.getAttribute("data-copy") ?? "")
    );
    // Over plain HTTP on another host there is no clipboard, and the selection has to do.
    field.select();
    await navigator.clipboard?.writeText(field.value);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  });
}

document.addEventListener("submit", (event) => {
  const { submitter } = event;
  const question = submitter?.dataset.ask;
  if (question && !confirm(question)) return event.preventDefault();
  const busy = /** @type {HTMLElement} */ (event.target).dataset.busy;
  if (busy && submitter) submitter.textContent = busy;
});

const chooser = /** @type {HTMLInputElement | null} */ (document.querySelector("input[data-drop]"));
if (chooser) takeDroppedFiles(chooser);

/** @param {HTMLInputElement} input gets the files that are dropped or pasted anywhere on the page */
function takeDroppedFiles(input) {
  /**
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  function take(event, transfer) {
    document.body.classList.remove("dropping");
    if (!transfer?.files.length) return;
    event.preventDefault();
    input.files = transfer.files;
    input.form?.requestSubmit();
  }

  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  document.addEventListener("drop", (event) => take(event, event.dataTransfer));
  document.addEventListener("paste", (event) => take(event, event.clipboardData));
  if ("submit" in input.dataset) {
    input.addEventListener("change", () => input.form?.requestSubmit());
    // A file left from before the Back button would take the place of the next typed search.
    addEventListener("pageshow", () => {
      input.value = "";
    });
  }
}
