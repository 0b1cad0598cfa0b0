// Telling a person who is looking elsewhere that an agent needs them.
import { byId } from './dom.js';

/** @import {Asked} from './questions.js' */

const mayNotify = () => ('Notification' in window ? Notification.permission : 'denied');

const button = byId('notify');
button.hidden = mayNotify() !== 'default';
button.onclick = () => Notification.requestPermission().then(answer => (button.hidden = answer !== 'default'));

/** @type {Map<string, Notification | undefined>} */
const told = new Map();

/**
 * @param {Asked[]} open
 * @param {(asked: Asked) => void} onClick
 */
export function notify(open, onClick) {
  document.title = open.length ? `(${open.length}) An agent needs you` : 'Computer';
  for (const [id, notice] of told) {
    if (open.some(asked => asked.id === id)) continue;
    notice?.close();
    told.delete(id);
  }
  for (const asked of open.filter(({ id }) => !told.has(id))) {
    const wanted = mayNotify() === 'granted' && !document.hasFocus();
    const notice = wanted ? new Notification(asked.session.title, { body: asked.message, tag: asked.id }) : undefined;
    told.set(asked.id, notice);
    notice?.addEventListener('click', () => {
      window.focus();
      onClick(asked);
    });
  }
}
