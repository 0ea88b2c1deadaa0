export const settled = () => new Promise(setImmediate);

/** A WebSocket whose server is the test. */
export class FakeSocket {
  static all = [];
  readyState = 1;
  sent = [];
  constructor(url, protocols) {
    this.protocols = protocols;
    this.url = url;
    FakeSocket.all.push(this);
  }
  send(text) {
    this.sent.push(JSON.parse(text));
  }
  close() {}
  say(message) {
    this.onmessage({ data: JSON.stringify(message) });
  }
  greet() {
    this.say({ type: "state", topic: "me", seq: 1, data: { id: "ada", rooms: {}, challenges: {} } });
  }
  requests() {
    return this.sent.map(({ op, topic, game }) => `${op} ${topic ?? game ?? ""}`.trim());
  }
}
