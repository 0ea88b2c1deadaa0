/** @import { HostedGame, Option } from "../types.js" */
import { copyOf, find, setShown, setText } from "../ui/dom.js";

/** What the player has changed, by game. It outlasts the screen. @type {Map<string, Record<string, number>>} */
const changed = new Map();

/** @param {string} game */
export function optionsOf(game) {
  return changed.get(game);
}

/** Shows the options of the chosen game. @param {HTMLElement} panel @param {string} game @param {HostedGame} [hosted] */
export function showOptions(panel, game, hosted) {
  const box = find(panel, ".options");
  if (box.dataset.game === game) return;
  box.dataset.game = game;
  const options = hosted?.options ?? {};
  const showNote = () =>
    setShown(
      panel,
      ".usual",
      Object.entries(optionsOf(game) ?? {}).some(([name, value]) => value !== options[name]?.default),
    );
  const fields = optionFields(options, optionsOf(game) ?? {}, (name, value) => {
    changed.set(game, { ...optionsOf(game), [name]: value });
    showNote();
  });
  box.replaceChildren(...fields);
  showNote();
}

/**
 * Returns a labelled field for each option, with those that can be off last.
 * @param {Record<string, Option>} options @param {Record<string, number>} values Those that are not the default.
 * @param {(name: string, value: number) => void} onInput
 */
export function optionFields(options, values, onInput) {
  const sorted = Object.entries(options).sort(([, a], [, b]) => Number("off" in a) - Number("off" in b));
  return sorted.map(([name, option]) => {
    const label = copyOf(option.choices ? "choice-option" : "number-option");
    const field = fieldFor(label, option);
    label.classList.toggle("can-be-off", "off" in option);
    setText(label, "span", option.title ?? name.replaceAll("_", " "));
    field.value = `${values[name] ?? option.default}`;
    const showOff = () => {
      if (option.off && !option.choices && Number(field.value) === 0) field.value = "";
    };
    showOff();
    // A value out of range is kept, so that the server refuses it and nobody plays with another.
    field.oninput = () => onInput(name, field.value === "" ? option.default : Number(field.value));
    field.onchange = () => field.reportValidity() && showOff();
    return label;
  });
}

/** @param {HTMLElement} label @param {Option} option */
function fieldFor(label, { choices, min, max, off, default: usual }) {
  if (!choices)
    return Object.assign(find(label, "input", HTMLInputElement), { min, max, placeholder: off ?? usual });
  const select = find(label, "select", HTMLSelectElement);
  select.append(...choices.map((text, i) => new window.Option(text, `${min + i}`)));
  return select;
}
