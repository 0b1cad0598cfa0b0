// The connection to the daemon.

/**
 * @typedef {{id: string, message: string, choices: string[] | null}} Question
 * @typedef {{id: string, title: string, started: string}} Recorded
 * @typedef {Recorded & {
 *   ended: boolean, lastAction: string, busy: boolean, recorded: number, screen: number, width: number, height: number,
 *   frame: number, pointer: [number, number] | null, viewers: number, control: 'agent' | 'you' | 'other',
 *   questions: Question[] | null}} Session
 * @typedef {{hello?: {page: string, now: string}, sessions?: Session[], clipboard?: string, pasted?: boolean}} Update
 * @typedef {{type: 'watch' | 'take' | 'release' | 'paste', screen?: number, text?: string}} Command
 */

/** The values after the # of the link. */
export const link = () => new URLSearchParams(location.hash.slice(1));

// Anything else would be no valid header or subprotocol, and is no part of a key.
const key = (link().get('key') ?? '').replace(/[^A-Za-z0-9]/g, '');
addEventListener('hashchange', () => link().get('key') === key || location.reload());

/** @type {WebSocket | undefined} */
let socket;

/** This page's id while it is connected, and how far the computer's clock is ahead. */
export const connection = { page: '', skew: 0 };

/** @param {string} path */
export const socketAddress = path => `ws://${location.host}${path}`;

/** @param {string} name */
export const protocols = name => [name, `key.${key}`];

/**
 * @param {string} path
 * @param {BodyInit} [body] makes it a POST
 */
export async function request(path, body) {
  const response = await fetch(path, { method: body === undefined ? 'GET' : 'POST', body, headers: { Authorization: `Bearer ${key}` } });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response;
}

/** @param {Command} command */
export function send(command) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

/**
 * Connects, and connects again whenever that ends, unless the key is wrong.
 * @param {(update: Update) => void} onUpdate
 * @param {(why: 'key' | 'down') => void} onLost
 */
export function connect(onUpdate, onLost) {
  socket = new WebSocket(socketAddress('/api/live'), protocols('live'));
  socket.onmessage = event => {
    const update = /** @type {Update} */ (JSON.parse(event.data));
    if (update.hello) Object.assign(connection, { page: update.hello.page, skew: Date.parse(update.hello.now) - Date.now() });
    onUpdate(update);
  };
  socket.onclose = async () => {
    connection.page = '';
    // A socket does not say why it failed, and browsers slow down repeated tries of one. A request does neither.
    for (let pause = 200; ; pause = 1000) {
      await new Promise(resolve => setTimeout(resolve, pause));
      const status = await request('/api/check').then(() => 204, error => error.cause);
      if (status === 204) return connect(onUpdate, onLost);
      if (status === 401 || status === 429) return onLost('key');
      onLost('down');
    }
  };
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
  const screen = session.screen ? `Screen ${session.screen}` : 'No screen';
  return [screen, age(session), ...(session.viewers ? [`${session.viewers} watching`] : [])].join(' · ');
}
