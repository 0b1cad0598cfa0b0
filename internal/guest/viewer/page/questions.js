// Agents' requests to the person.
import { byId, keyedList, make, toast } from './dom.js';
import { request } from './server.js';

/** @import {Question, Session} from './server.js' */
/** @typedef {Question & {session: Session}} Asked */

const mayNotify = () => ('Notification' in window ? Notification.permission : 'denied');

const notifyButton = byId('notify');
notifyButton.hidden = mayNotify() !== 'default';
notifyButton.title = 'Get a desktop notification when an agent needs you';
notifyButton.onclick = () => Notification.requestPermission().then(answer => (notifyButton.hidden = answer !== 'default'));

/**
 * A half-typed answer survives a reload of this tab, where the browser allows it.
 * @param {string} id
 * @param {(storage: Storage, name: string) => unknown} use
 */
function withDraft(id, use) {
  try {
    return use(sessionStorage, `draft ${id}`);
  } catch {
    return '';
  }
}

/**
 * @param {Asked} question
 * @param {(id: string, control: boolean) => void} goTo
 */
function card({ id, message, choices, session }, goTo) {
  const text = make('input', { type: 'text', ariaLabel: 'Your answer', placeholder: 'Answer (not a password)', autocomplete: 'off' });
  const done = make('button', { className: 'primary' });
  const answer = (choice = '') => request(`/api/questions/${id}`, JSON.stringify({ choice, text: text.value.trim() })).catch(toast);
  text.value = String(withDraft(id, (storage, name) => storage.getItem(name)) ?? '');
  const typed = () => {
    done.textContent = text.value ? 'Send' : 'Done';
    withDraft(id, (storage, name) => storage.setItem(name, text.value));
  };
  text.oninput = typed;
  typed();

  const take = make('button', { type: 'button', onclick: () => goTo(session.id, true) }, 'Take control');
  const offered = (choices ?? []).map(choice => make('button', { type: 'button', onclick: () => answer(choice) }, choice));
  const element = make('form', { className: 'question' },
    make('h2', {}, `${session.title} needs you`), make('p', {}, message), make('div', {}, ...offered, text, done, take));
  element.onsubmit = event => {
    event.preventDefault();
    answer();
  };

  const notice = mayNotify() === 'granted' && !document.hasFocus() ? new Notification(session.title, { body: message, tag: id }) : null;
  notice?.addEventListener('click', () => {
    window.focus();
    goTo(session.id, false);
  });
  return {
    element,
    update: (/** @type {Asked} */ now) => void (take.hidden = !now.session.screen || now.session.control === 'you'),
    dispose() {
      notice?.close();
      withDraft(id, (storage, name) => storage.removeItem(name));
    },
  };
}

/**
 * @param {(id: string, control: boolean) => void} goTo
 * @returns {(sessions: Session[]) => void}
 */
export function questions(goTo) {
  const list = keyedList(byId('questions'), (/** @type {Asked} */ question) => card(question, goTo));
  return sessions => {
    const open = sessions.flatMap(session => (session.questions ?? []).map(question => ({ ...question, session })));
    list(open);
    document.title = open.length ? `(${open.length}) An agent needs you` : 'Computer';
  };
}
