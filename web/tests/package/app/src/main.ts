import { connect, RequestError } from "@throwdown-games/client";

interface Duel {
  round: number;
  last?: { a: string };
}

const output = document.querySelector("output") as HTMLElement;
const button = document.querySelector("button") as HTMLElement;
const server = connect({ url: new URLSearchParams(location.search).get("server") ?? "" });

const room = server.open<Duel>("rps", ({ state }) => {
  output.textContent = `Round ${state.round}, after ${state.last?.a ?? "nothing"}`;
});

function showCode(error: unknown) {
  if (error instanceof RequestError) output.textContent = error.code;
}

server.ready().catch(showCode);
button.onclick = () => room.request("act", { move: "rock", args: { round: 1 } }).catch(showCode);
