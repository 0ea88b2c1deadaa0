// Plays one round from Node, prints it, and ends by itself.
import { connect } from "@throwdown-games/client";

const server = connect({ url: process.argv[2] });
const room = server.open("rps", ({ state }) => {
  if (state.round === 1) return room.request("act", { move: "paper", args: { round: 1 } });
  console.log(`Round ${state.round}, after ${state.last.a}`);
  server.close();
});
