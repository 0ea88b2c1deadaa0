/** @import { RequestError } from "../throwdown.js" */
import { setText } from "../ui/dom.js";

/**
 * Sends a form, one try at a time, and shows a refusal in its `.problem`.
 * @param {HTMLElement} form @param {() => Promise<unknown>} send
 */
export function onSubmit(form, send) {
  let busy = false;
  form.oninput = () => setText(form, ".problem", "");
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    setText(form, ".problem", "");
    await send().catch((/** @type {RequestError} */ { message }) => setText(form, ".problem", message));
    busy = false;
  };
}
