// The types of throwdown.js, the connection to a Throwdown server. This file needs no other.
//
//     const server = connect({ url: "https://games.example.com" });
//     const room = server.watch<{ round: number }>(id, (view) => console.log(view.state.round));
//
// tsc checks the module and the web client against it, and Go tests check its views and ops against the server's.

/**
 * Connects to a server: by default the one that served this module, as the player of the page's `?profile=`.
 * It throws a TypeError if the options cannot work.
 */
export function connect(options?: Options): Connection;

/**
 * Shows one of a server's pages in an iframe. With a token, the player there is the user of the server's own login.
 * The url is the page's. With links, an invite is that address followed by a path such as "join/k3X".
 * It returns what stops giving the frame tokens. Another call for the same frame stops that too.
 */
export function embed(
  frame: Frame,
  options: { url: string | URL; token?: Token; links?: string },
): () => void;

/** An HTMLIFrameElement, named so that a project without the DOM's types can use this file. */
export type Frame = typeof globalThis extends { HTMLIFrameElement: { prototype: infer T } } ? T : never;

export interface Options {
  /** The server's address with its prefix, in http, https, ws or wss. It may have `?profile=`. */
  url?: string | URL;
  token?: Token;
  /** Keeps the player where no cookie does. The default is localStorage, and in Node, memory. */
  storage?: KeyStorage;
  /** In place of the global one, such as that of package ws. */
  WebSocket?: SocketClass;
  /** Has patches come as text, which is larger but can be read in the browser's network panel. */
  plainJSON?: boolean;
  onStatus?: OnStatus;
}

export type SocketClass = new (url: URL, protocols: string[]) => object;

/**
 * A credential for the server's own login, which gets it as `Authorization: Bearer`. A function is called
 * before each attempt to connect, and if it throws, the attempt is made again later.
 */
export type Token = string | (() => string | null | undefined | Promise<string | null | undefined>);

/** Keeps a guest's key, which is a secret. localStorage and sessionStorage fit. */
export interface KeyStorage {
  getItem(name: string): string | null | undefined;
  setItem(name: string, key: string): void;
}

/** The reason is for people, and often empty. Only "closed" can have a cause. */
export type OnStatus = (status: Status, reason: string, cause?: Cause) => void;

/** Only "closed" is final. */
export type Status = "online" | "reconnecting" | "closed";

/** Why the server will not have the player. "denied" is a refused login, and "origin" a page whose origin is not allowed. */
export type Cause = "denied" | "origin" | "banned" | "deleted";

export interface Connection {
  /** Follows the player, across reconnects. The first view comes after watch has returned. */
  watch(topic: "me", onView: OnView<Me>, onError?: OnError): Subscription;
  /** Follows the lobby. */
  watch(topic: "lobby", onView: OnView<Lobby>, onError?: OnError): Subscription;
  /** Follows a room, whose game has views of type State and events of type Event. */
  watch<State = unknown, Event = unknown>(
    room: string,
    onView: OnView<Room<State>, Event>,
    onError?: OnError,
  ): Subscription;
  /** Follows a tournament, if onView is declared to take one. */
  watch(tournament: string, onView: OnView<Tournament>, onError?: OnError): Subscription;
  /** Follows the player's solo room of a game, like watch. */
  open<State = unknown, Event = unknown>(
    game: string,
    onView: OnView<Room<State>, Event>,
    onError?: OnError,
  ): Subscription;
  /**
   * Resolves with the server's answer, once the views show its effect, or rejects with a RequestError.
   * Nothing is queued or sent twice: while the link is down, a request fails at once.
   */
  request(op: Op, fields?: RequestFields): Promise<Fields>;
  /** Follows what awaits the player outside the page's `?room=`, and returns what stops that. */
  news(onNews: (news: News[]) => void): () => void;
  /** Resolves once the link is up, or rejects with a RequestError once it is closed for good. */
  ready(): Promise<void>;
  /** Disconnects for good. */
  close(): void;
}

export interface Subscription {
  /** Sends a request on this topic. */
  request(op: Op, fields?: RequestFields): Promise<Fields>;
  /** Sends a move of a fast game, which is not answered. Returns its seq, to compare with the view's `ack`, or 0 if it was not sent. */
  send(move: string, args?: object): number;
  /** Ends the calls, and unwatches the topic if nothing else here watches it. */
  stop(): void;
}

/** Gets each whole view, and the game's events that came with it. Both are shared: do not change them. */
export type OnView<View, Event = unknown> = (view: View, events: Event[]) => void;

/** Told why there is no view. One may still follow. */
export type OnError = (error: RequestError) => void;

/** A failure. Its code is one of the protocol's, a Cause, or "offline", "too_large" or "gone". */
export class RequestError extends Error {
  constructor(code: string, message: string);
  code: string;
}

export type Op =
  | "accept"
  | "act"
  | "add_bot"
  | "challenge"
  | "decline"
  | "enter"
  | "find"
  | "finish"
  | "forget"
  | "history"
  | "host"
  | "kick"
  | "leave"
  | "name"
  | "open"
  | "peek"
  | "ping"
  | "queue"
  | "reset_name"
  | "restart"
  | "start"
  | "unqueue"
  | "unwatch"
  | "watch"
  | "withdraw";

/** The protocol says which of these each op takes. */
export interface RequestFields {
  topic?: string;
  game?: string;
  move?: string;
  args?: object;
  seq?: number;
  name?: string;
  to?: string;
  challenge?: string;
  options?: Record<string, number>;
  player?: string;
  title?: string;
  seconds?: number;
  code?: string;
  before?: string;
}

/** A message from the server. Its fields depend on the request that it answers. */
// biome-ignore lint/suspicious/noExplicitAny: the caller knows which op it sent
export type Fields = Record<string, any>;

export interface News {
  /** In a "room" the player waits for a game to start. A "rematch" is an opponent's offer of one, and an "offer" is the player's own. */
  kind: "challenge" | "room" | "match" | "rematch" | "offer" | "forfeit";
  /** The challenge or the room. */
  id: string;
  /** A sentence for the player. It has names in it, so it is never markup. */
  text: string;
  /** Where the player can act on it. */
  url: string;
  /** The tournament that paired a "match". */
  tournament?: string;
}

/** The view of a room, whose game has views of type State. A field that would be false is left out, as in every view. */
export interface Room<State = unknown> {
  game: string;
  status: "ready" | "playing" | "paused" | "over";
  /** The viewer's seat, such as "a". A spectator has none. */
  you?: string;
  seats: Record<string, Seat>;
  watchers: number;
  /** The host's seat. */
  host?: string;
  invite?: string;
  /** There can be no rematch. */
  final?: boolean;
  tournament?: string;
  resumes_in?: number;
  deadline_in?: number;
  /** The seq of the viewer's last move that this view includes, or that was refused. */
  ack?: number;
  /** Each seat's place, from 1. */
  ranks?: Record<string, number>;
  /** The winning seat. */
  winner?: string;
  reason?: Reason;
  may_abandon?: boolean;
  /** Players have left a match that is over, and the others can still have a rematch. */
  may_rematch?: boolean;
  slowed?: boolean;
  /** The node that ran the room has gone or is out of reach, so the rest may be out of date. */
  stalled?: boolean;
  record?: string;
  /** It is `{}` while a room with a host is "ready". */
  state: State;
}

export interface Seat {
  id: string;
  name: string;
  away?: boolean;
  forfeit_in?: number;
  rematch?: boolean;
  left?: boolean;
  bot?: boolean;
  out?: boolean;
  waiting?: boolean;
}

export type Reason = "played" | "forfeit" | "timeout" | "abandoned";

/** The view of "me". */
export interface Me {
  id: string;
  name: string;
  fixed_name?: boolean;
  notice?: string;
  queue?: string;
  rooms: Record<string, MyRoom>;
  challenges: Record<string, Challenge>;
  tournaments?: Record<string, MyTournament>;
}

export interface MyRoom {
  game: string;
  challenge?: string;
  tournament?: string;
  /** The others in a match, by id. A solo room has none. */
  players?: Record<string, Player>;
  ready?: boolean;
  over?: boolean;
  result?: Result;
  rematch?: Record<string, boolean>;
}

/** How a match ended. It names players by id. */
export interface Result {
  winner?: string;
  reason: Reason;
  ranks?: Record<string, number>;
  scores?: Record<string, number>;
  ended: string;
  record: string;
}

/** An open challenge or, without `to`, an invite. */
export interface Challenge {
  game: string;
  options: Record<string, number>;
  from: Person;
  to?: Person;
}

export interface MyTournament {
  game: string;
  title: string;
  host?: boolean;
  over?: boolean;
}

export interface Person {
  id: string;
  name: string;
}

export interface Player {
  name: string;
  busy?: boolean;
  bot?: boolean;
}

/** The view of "lobby". */
export interface Lobby {
  online: number;
  games: Record<string, HostedGame>;
  players: Record<string, Player>;
  rooms: Record<string, Listing>;
}

export interface HostedGame {
  title: string;
  solo?: boolean;
  seats?: number;
  min_seats?: number;
  bots?: boolean;
  options?: Record<string, Option>;
  page?: string;
  module?: boolean;
}

export interface Option {
  title?: string;
  default: number;
  arena?: number;
  min: number;
  max: number;
  off?: string;
  choices?: string[];
}

export interface Listing {
  game: string;
  title: string;
  watchers: number;
}

/** The view of a tournament. */
export interface Tournament {
  game: string;
  options: Record<string, number>;
  title: string;
  /** The host's id. */
  host: string;
  code: string;
  status: "ready" | "playing" | "over";
  seconds: number;
  ends_in: number;
  closes_in?: number;
  players: number;
  matches: number;
  featured?: string;
  /** As in a room. */
  stalled?: boolean;
  /** The first 50, or before the start the latest 50, and the viewer. */
  standings: Record<string, Standing>;
  match?: string;
  last?: CountedMatch;
  removed?: boolean;
}

export interface Standing {
  name: string;
  points: number;
  place: number;
  played: number;
  wins: number;
  state?: "waiting" | "playing" | "break" | "away";
}

export interface CountedMatch {
  room: string;
  points: number;
}
