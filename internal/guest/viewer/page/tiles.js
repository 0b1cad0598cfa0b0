// The grid of sessions, and the list of earlier ones.
import { byId, keyedList, make, pause, setText, showBlob } from './dom.js';
import { age, facts, lastAction, request } from './server.js';

/** @import {Recorded, Session} from './server.js' */

const thumbnailPause = 400;

/**
 * Keeps an image up with a screen. It fetches only when the pixels have changed and the page is visible.
 * @param {HTMLImageElement} image
 */
function follower(image) {
  let shown = '', wanted = '', screen = 0, fetching = false;
  async function catchUp() {
    for (fetching = true; shown !== wanted && !document.hidden && image.isConnected && !image.hidden;) {
      shown = wanted;
      await request(`/api/screens/${screen}/thumbnail`).then(r => r.blob()).then(blob => showBlob(image, blob), () => (shown = ''));
      await pause(thumbnailPause);
    }
    fetching = false;
  }
  return (/** @type {Session} */ session) => {
    image.hidden = !session.screen;
    if (!session.screen) return;
    [screen, wanted] = [session.screen, `${session.screen} ${session.frame}`];
    if (!fetching) catchUp();
  };
}

/** @param {Session} session */
function badge(session) {
  if (session.ended) return 'Ended';
  if (session.control !== 'agent') return 'Paused';
  return session.questions?.length ? 'Needs you' : '';
}

/**
 * @param {(id: string) => void} select
 * @returns {(sessions: Session[], past: Recorded[], selected: string) => void}
 */
export function sidebar(select) {
  let current = '';
  const tiles = keyedList(byId('tiles'), (/** @type {Session} */ { id, title }) => {
    const image = make('img', { alt: '' }), follow = follower(image);
    const [about, action, flag] = [make('span'), make('span'), make('span', { className: 'badge' })];
    const name = make('span', { className: 'name', title }, title);
    const element = make('button', { className: 'tile', onclick: () => select(id) }, image, name, about, action, flag);
    const update = (/** @type {Session} */ session) => {
      element.ariaCurrent = String(id === current);
      element.classList.toggle('busy', session.busy);
      setText(about, facts(session));
      setText(action, lastAction(session) || 'Just started');
      setText(flag, badge(session));
      flag.hidden = !flag.textContent;
      follow(session);
    };
    return { element, update, dispose: () => showBlob(image, null) };
  });
  const earlier = keyedList(byId('past'), (/** @type {Recorded} */ session) => {
    const when = make('small'), name = make('span', { title: session.title }, session.title);
    const element = make('button', { className: 'quiet', onclick: () => select(session.id) }, name, when);
    const update = () => {
      element.ariaCurrent = String(session.id === current);
      setText(when, `${age(session)} ago`);
    };
    return { element, update };
  });
  return (sessions, past, selected) => {
    current = selected;
    tiles(sessions);
    earlier(past);
    byId('tiles-heading').hidden = !sessions.length;
    byId('past-heading').hidden = !past.length;
  };
}
