/** @import { Me } from "./types.js" */
/** @import { Connection, RequestError } from "./throwdown.js" */
import { find, setShown, setText } from "./dom.js";
import { announce } from "./notices.js";

/** Runs the name field in the header. It saves on Enter, on Save and on leaving. @param {Connection} server */
export function startNameForm(server) {
  const form = find(document, "#name-form");
  const input = find(form, "input", HTMLInputElement);
  let name = "";
  let edited = false;

  /** @param {string} problem */
  function refresh(problem) {
    if (!edited && input.value !== name) input.value = name;
    input.ariaInvalid = `${problem !== ""}`;
    setText(form, "#name-problem", problem);
    setShown(form, "button", edited);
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
      if (input.value === typed)
        refresh(code === "too_large" ? "A name has at most 24 characters." : message);
    }
  }

  server.watch("me", (/** @type {Me} */ me) => {
    name = me.name;
    if (!edited) refresh("");
  });
  input.oninput = () => {
    edited = true;
    refresh("");
  };
  input.onblur = save;
  input.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    edited = false;
    refresh("");
    input.blur();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    save();
  };
}
