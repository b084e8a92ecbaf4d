import { element } from "../common/dom.js";
import { causeOf } from "../common/failure.js";

/**
 * Run an action when a form is sent, and show its failure, if any, at the form's end.
 * @param {HTMLFormElement} form
 * @param {() => void | Promise<void>} action
 */
export function onSubmit(form, action) {
  const problem = element("p", { class: "problem", role: "alert" });
  form.append(problem);
  for (const type of ["input", "reset"]) form.addEventListener(type, () => problem.replaceChildren());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    // A second press would spend an invitation that the first has just used.
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    problem.replaceChildren();
    try {
      await action();
    } catch (error) {
      problem.textContent = causeOf(error).message;
    } finally {
      form.ariaBusy = null;
    }
  });
}
