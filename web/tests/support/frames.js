import { Decoder } from "../../static/connection/decoder.js";

/** Returns a listener for one socket's frames from the server, which passes each on as text. A page takes any patch so. */
export function asText(listener) {
  const decoder = new Decoder();
  return (frame) => {
    const text = typeof frame === "string";
    const message = decoder.decode(text ? frame : Uint8Array.from(frame).buffer);
    return listener(text ? frame : JSON.stringify(message));
  };
}

/** Calls a listener with the text of each frame that a page's socket receives. */
export function onReceived(socket, listener) {
  const receive = asText(listener);
  socket.on("framereceived", ({ payload }) => receive(payload));
}
