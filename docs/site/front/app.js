import { back } from "./config.js";

const { connect } = await import(`${back}/games/static/throwdown.js`);
const find = (selector) => document.querySelector(selector);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const complain = ({ message }) => (find("#problem").textContent = message);

// Each tab has its own session, so two tabs can play each other.
const session = JSON.parse(sessionStorage.getItem("session"));
const server = session && connect({ url: `${back}/games`, token: session.token, onStatus });
let match;

/** Asks the club's own API. */
async function ask(path, form) {
  const headers = session ? { Authorization: `Bearer ${session.token}` } : {};
  const post = form && { method: "POST", headers, body: new URLSearchParams(form) };
  const response = await fetch(`${back}/api/${path}`, post);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function onStatus(status) {
  complain({ message: { online: "", reconnecting: "Reconnecting…", closed: "Log in again." }[status] });
  find("form").hidden = status !== "closed";
}

function showMatch(id) {
  if (match?.id === id) return;
  match?.stop();
  match = { id, ...server.watch(id, draw, complain) };
}

function draw({ status, seats, winner, state }) {
  const { round, scores, pick, last } = state;
  const over = status === "over";
  const outcome = winner ? `${seats[winner].name} wins today's match.` : "Nobody wins today's match.";
  const before = last ? `It was ${last.a} against ${last.b}.\n` : "";
  const turn = pick ? `You picked ${pick}.` : `Round ${round}: your pick?`;
  find("#match").hidden = false;
  find("#score").textContent = `${seats.a.name} ${scores.a} : ${scores.b} ${seats.b.name}`;
  find("#prompt").textContent = over ? outcome : before + turn;
  find("#shapes").hidden = over;
  for (const button of find("#shapes").children) {
    button.disabled = Boolean(pick);
    button.onclick = () => match.request("act", { move: button.value, args: { round } }).catch(complain);
  }
}

let shown;
function showMembers(members) {
  if (shown === JSON.stringify(members)) return;
  shown = JSON.stringify(members);
  const rows = Object.entries(members).sort(([, a], [, b]) => b - a).map(([name, wins]) => {
    const row = make("li");
    const onclick = () => ask("play", { with: name }).then(showMatch, complain);
    row.append(make("span", { textContent: `${name}: ${wins} ${wins === 1 ? "win" : "wins"}` }));
    if (session && name !== session.name) row.append(make("button", { textContent: `Play ${name}`, onclick }));
    return row;
  });
  find("ol").replaceChildren(...rows);
}

find("form").hidden = Boolean(session);
find("form").onsubmit = (event) => {
  event.preventDefault();
  ask("login", new FormData(event.target)).then((session) => {
    sessionStorage.setItem("session", JSON.stringify(session));
    location.reload();
  }, complain);
};

// A match that another member has started appears among this player's rooms.
const known = new Set();
server?.watch("me", ({ rooms }) => {
  for (const [id, { players, over }] of Object.entries(rooms)) {
    if (players && !over && !known.has(id)) showMatch(id);
    known.add(id);
  }
});

for (;;) {
  await ask("members").then(showMembers, () => {}); // onStatus tells of an outage
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
