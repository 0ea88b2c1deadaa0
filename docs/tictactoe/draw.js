const MARKS = { a: "X", b: "O" };

// The shell's pages allow no inline styles, but a module may adopt a sheet. The colours are the shell's.
const styles = new CSSStyleSheet();
styles.replaceSync(`
  .tictactoe { display: grid; place-content: center; gap: 8px; text-align: center; }
  .tictactoe p { min-height: 1.4em; font-size: clamp(0.7rem, 6cqmin, 1.3rem); font-weight: 800; }
  .tictactoe div { display: grid; grid: repeat(3, 24cqmin) / repeat(3, 24cqmin); gap: 2cqmin; justify-content: center; }
  .tictactoe button { padding: 0; border: var(--border); border-radius: 3cqmin; background: var(--card);
    color: var(--ink); font-size: 14cqmin; font-weight: 900; }
  .tictactoe [data-seat="a"] { background: var(--coral); }
  .tictactoe [data-seat="b"] { background: var(--sky); }
  .tictactoe .won { background: var(--gold); rotate: -4deg; }
`);
document.adoptedStyleSheets.push(styles);

export function mount(element, game) {
  element.classList.add("tictactoe");
  element.innerHTML = `<p></p><div>${"<button></button>".repeat(9)}</div>`;
  const turn = element.querySelector("p");
  const cells = element.querySelectorAll("button");
  cells.forEach((button, cell) => {
    button.disabled = game.mode !== "play";
    button.onclick = () => game.act("mark", { cell });
  });

  function draw(view) {
    cells.forEach((button, cell) => {
      const seat = view.state.cells[cell];
      button.dataset.seat = seat;
      button.textContent = MARKS[seat] ?? "";
      button.ariaLabel = `Cell ${cell + 1}: ${MARKS[seat] ?? "free"}`;
      button.classList.toggle("won", view.state.line?.includes(cell) ?? false);
    });
    const text = describeTurn(view);
    if (text && text !== turn.textContent) game.announce(text);
    turn.textContent = text; // a player's name is text, never markup
  }
  return { draw };
}

function describeTurn({ status, you, seats, state: { turn } }) {
  if (status === "over") return "";
  return turn === you ? `Your turn, as ${MARKS[turn]}` : `${MARKS[turn]} to play: ${seats[turn].name}`;
}
