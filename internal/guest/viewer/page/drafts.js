// Half-typed answers. They survive a reworded request, a lost connection and, where the browser allows it, a reload.
import { remembered } from './dom.js';

/** @import {Asked} from './questions.js' */

/** @type {{request: string, session: string, text: string}[]} */
let drafts = JSON.parse(remembered('drafts', undefined, 'sessionStorage') || '[]');

/**
 * @param {Asked} request
 * @param {string} text
 */
export function saveDraft({ id, session }, text) {
  drafts = [...drafts.filter(draft => draft.request !== id), ...(text ? [{ request: id, session: session.id, text }] : [])];
  remembered('drafts', JSON.stringify(drafts), 'sessionStorage');
}

/**
 * Returns a request's own draft, or takes over one whose request the same agent has withdrawn.
 * @param {Asked} request
 */
export function draftFor({ id, session }) {
  const isOrphan = (/** @type {string} */ request) => !session.questions?.some(open => open.id === request);
  const draft = drafts.find(({ request }) => request === id) ?? drafts.findLast(old => old.session === session.id && isOrphan(old.request));
  const inherited = Boolean(draft && draft.request !== id);
  if (draft) draft.request = id;
  return { text: draft?.text ?? '', inherited };
}
