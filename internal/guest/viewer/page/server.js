// The connection to the daemon.
import { pause } from './dom.js';

/**
 * @typedef {{id: string, message: string, choices: string[] | null}} Question
 * @typedef {{id: string, title: string, started: string}} Recorded
 * @typedef {Recorded & {
 *   ended: boolean, private: boolean, lastAction: string, outcome: '' | 'failed' | 'refused' | 'interrupted', busy: boolean,
 *   recorded: number, screen: number, width: number, height: number, frame: number, pointer: [number, number] | null, viewers: number,
 *   control: 'agent' | 'you' | 'other', questions: Question[] | null}} Session
 * @typedef {{target: string, reason: string, fix: string, count: number, last: string}} Refused
 * @typedef {{rules: string, refused: Refused[] | null}} Network
 * @typedef {{hello?: {page: string, version: string, now: string}, sessions?: Session[], network?: Network, clipboard?: string,
 *   pasted?: boolean}} Update
 * @typedef {{type: 'watch' | 'take' | 'release' | 'paste', screen?: number, text?: string}} Command
 * @typedef {'key' | 'down' | 'frozen'} Trouble
 * @typedef {{onUpdate: (update: Update) => void, onLost: (why: Trouble) => void, onSilence: (silent: boolean) => void}} Listener
 */

/** The computer speaks every 2 s. After the first of these silences the page says so, and after the second it hangs up. */
const silenceNoticed = 7000, silenceLimit = 40_000;

/** The values after the # of the link. */
export const link = () => new URLSearchParams(location.hash.slice(1));

// Anything else would be no valid header or subprotocol, and is no part of a key.
const key = (link().get('key') ?? '').replace(/[^A-Za-z0-9]/g, '');
addEventListener('hashchange', () => link().get('key') === key || location.reload());

export const authorization = `Bearer ${key}`;

/** @type {WebSocket | undefined} */
let socket;
/** Of the computer that served this page. */
let version = '';

/** This page's id while it is connected, and how far the computer's clock is ahead. */
export const connection = { page: '', skew: 0 };

/** @param {string} path */
export const socketAddress = path => `ws://${location.host}${path}`;

/** @param {string} name */
export const protocols = name => [name, `key.${key}`];

/**
 * @param {string} path
 * @param {BodyInit} [body] makes it a POST
 * @param {number} [limit] in ms
 */
export async function request(path, body, limit = silenceLimit) {
  const method = body === undefined ? 'GET' : 'POST';
  const response = await fetch(path, { method, body, headers: { Authorization: authorization }, signal: AbortSignal.timeout(limit) });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response;
}

/** @param {Command} command */
export function send(command) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

/**
 * Connects, and connects again whenever that ends, unless the key is wrong.
 * @param {Listener} listener
 */
export function connect(listener) {
  const mine = (socket = new WebSocket(socketAddress('/api/live'), protocols('live')));
  /** @type {number[]} */
  let timers = [];
  function listen() {
    timers.forEach(clearTimeout);
    timers = [setTimeout(() => (connection.page ? listener.onSilence(true) : hangUp()), silenceNoticed), setTimeout(hangUp, silenceLimit)];
  }
  function hangUp() {
    timers.forEach(clearTimeout);
    mine.onmessage = mine.onclose = null;
    mine.close();
    connection.page = '';
    reconnect(listener);
  }
  mine.onclose = hangUp;
  mine.onmessage = event => {
    const update = /** @type {Update} */ (JSON.parse(event.data)), { hello } = update;
    if (hello && (version ||= hello.version) !== hello.version) return location.reload();
    if (hello) Object.assign(connection, { page: hello.page, skew: Date.parse(hello.now) - Date.now() });
    listen();
    listener.onSilence(false);
    listener.onUpdate(update);
  };
  listen();
}

/**
 * A socket does not say why it failed, and browsers slow down repeated tries of one. A request does neither.
 * @param {Listener} listener
 */
async function reconnect(listener) {
  for (let ms = 200; ; ms = 1000) {
    await pause(ms);
    const error = await request('/api/check', undefined, 3000).then(() => null, failure => failure);
    if (!error) return connect(listener);
    if (error.cause === 401 || error.cause === 429) return listener.onLost('key');
    listener.onLost(error.name === 'TimeoutError' ? 'frozen' : 'down');
  }
}

/** @param {Recorded} session */
export function age(session) {
  const minutes = Math.floor((Date.now() + connection.skew - Date.parse(session.started)) / 60000);
  if (minutes < 1) return '<1 min';
  if (minutes < 60) return `${minutes} min`;
  return minutes < 2880 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
}

/** @param {Session} session */
export function facts(session) {
  const screen = session.screen ? `Screen ${session.screen}` : 'No screen', watching = session.viewers && `${session.viewers} watching`;
  const unrecorded = session.recorded < 0 && (session.private ? 'private, not recorded' : 'not recorded');
  return [screen, age(session), watching, unrecorded].filter(Boolean).join(' · ');
}

const outcomes = { '': '', failed: 'Failed: ', refused: 'Refused while paused: ', interrupted: 'Interrupted: ' };

/** @param {Session} session */
export const lastAction = session => outcomes[session.outcome] + session.lastAction;
