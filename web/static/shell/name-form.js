/** @import { Me } from "../types.js" */
/** @import { Connection, RequestError } from "../throwdown.js" */
import { find, offerFocus, setShown, setText } from "../ui/dom.js";
import { announce } from "./notices.js";

/** @type {Record<string, string>} */
const PROBLEMS = {
  too_large: "A name has at most 24 characters.",
  offline: "Your name will be saved once the connection is back.",
};

/** Runs the name field in the header. It saves on Enter, on Save and on leaving. @param {Connection} server */
export function startNameForm(server) {
  const form = find(document, "#name-form");
  const input = find(form, "input", HTMLInputElement);
  const notice = find(document, "#name-notice");
  let name = "";
  let edited = false;
  /** Whether the name was saved during an outage, and is to be sent once the link is back. */
  let unsent = false;

  /** @param {string} problem */
  function refresh(problem) {
    unsent = problem === PROBLEMS.offline;
    if (!edited && input.value !== name) input.value = name;
    input.ariaInvalid = `${problem !== ""}`;
    setText(notice, "p", problem);
    setShown(notice, "button", problem);
    setShown(form, "button", edited);
  }

  function revert() {
    edited = false;
    refresh("");
    input.blur();
    offerFocus(find(document, "main"));
  }

  async function save() {
    if (!edited) return;
    const typed = input.value;
    try {
      await server.request("name", { name: typed });
      edited = input.value !== typed;
      if (!edited) input.blur(); // gives the keys back to the game
      refresh("");
      announce(`You are now ${name}.`);
    } catch (error) {
      const { code, message } = /** @type {RequestError} */ (error);
      if (input.value === typed) refresh(PROBLEMS[code] ?? message);
    }
  }

  server.watch("me", (/** @type {Me} */ me) => {
    name = me.name;
    input.disabled = Boolean(me.fixed_name);
    if (unsent) save();
    else if (!edited) refresh("");
  });
  input.oninput = () => {
    edited = true;
    refresh("");
  };
  // A new screen takes the focus and gives it straight back, which must not save half a name.
  input.onblur = () => queueMicrotask(() => document.activeElement === input || save());
  input.onkeydown = ({ key }) => {
    if (key === "Escape") revert();
  };
  find(notice, "button").onclick = revert;
  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
}
