/** Writes down what the shell gives it. The key s steps, and so does d with no answer; f falls, c cheats and x throws. */
export function mount(element, game) {
  const output = element.appendChild(document.createElement("p"));
  output.className = "race";
  const heard = [];
  let sent = 0;
  game.onKey(({ key }) => {
    if (key === "x") throw new Error("A bug in the drawing.");
    if (key === "d") sent = game.send("step");
    const move = { s: "step", f: "fall", c: "cheat" }[key];
    if (move) game.act(move);
  });
  return {
    draw({ state, you, ack }, events) {
      heard.push(...events);
      output.textContent = `${game.mode} ${you ?? "-"}: ${state.steps} of ${state.goal}; heard ${heard.join("")}`;
      output.dataset.acks = `${sent} ${ack ?? 0}`;
    },
  };
}
