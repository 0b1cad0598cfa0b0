// Stepping through a session's calls.
import { byId, make, pause, setText, showBlob, toast } from './dom.js';
import { request } from './server.js';

/** @import {Recorded} from './server.js' */
/**
 * @typedef {{number: number, at: string, millis: number, tool: string, summary: string, arguments: string,
 *   result: string, failed?: boolean, imageType?: string}} Call
 * @typedef {object} View
 * @property {Recorded} session
 * @property {Call[]} calls
 * @property {number} [expected] how many calls a live session has made
 * @property {'' | 'loading' | 'failed'} state
 * @property {number} [place] the number of the call to go back to
 */

const exportLimit = 600_000;
const list = byId('calls', HTMLSelectElement), scrubber = byId('scrubber', HTMLInputElement), shot = byId('shot', HTMLImageElement);

/** @type {View | undefined} */
let view;
let picture = '';
/** @type {{id: string, place?: number} | undefined} */
let forgotten;

/** Drops all but the person's place, since anything may have happened while the page was not connected. */
export function forgetTimeline() {
  const atEnd = list.selectedIndex === list.length - 1;
  if (view) forgotten = { id: view.session.id, place: atEnd ? undefined : view.calls[list.selectedIndex]?.number };
  view = undefined;
}

/**
 * @param {Recorded} session
 * @param {number} [expected] how many calls it has made, unless it has ended
 */
export function showTimeline(session, expected) {
  const isNew = view?.session.id !== session.id;
  if (!view || isNew) {
    view = { session, calls: [], state: '', place: forgotten?.id === session.id ? forgotten.place : undefined };
    forgotten = undefined;
    list.replaceChildren();
  }
  if (isNew || view.expected !== expected) {
    view.expected = expected;
    if (!view.state) load(view);
  }
}

/** @param {View} mine */
async function load(mine) {
  mine.state = 'loading';
  if (!mine.calls.length) step(-1);
  // A call is counted, or its session ends, a moment before it is on disk. On a full disk it never gets there.
  for (let tries = 0; view === mine && tries < (mine.expected === undefined ? 3 : 10);) {
    const after = mine.calls.at(-1)?.number ?? 0, more = await fetchCalls(mine, after);
    if (view !== mine) return;
    if (more?.length) append(mine, more);
    else if (!more) await pause(2000);
    else if (after >= (mine.expected ?? Infinity)) break;
    else await pause(100 * ++tries);
  }
  mine.state = '';
  if (view === mine) step(list.selectedIndex);
}

/**
 * @param {View} mine
 * @param {number} after
 * @returns {Promise<Call[] | undefined>} nothing if they could not be loaded
 */
async function fetchCalls(mine, after) {
  const before = mine.state;
  mine.state = 'loading';
  try {
    return (await (await request(`/api/timelines/${mine.session.id}?after=${after}`)).json()) ?? [];
  } catch (error) {
    const status = error instanceof Error && error.cause;
    if (status === 404) return []; // a session has no record until its first call
    if (status && before !== 'failed') toast(error);
    mine.state = 'failed';
    if (view === mine) step(list.selectedIndex);
  }
}

/**
 * @param {View} mine
 * @param {Call[]} more
 */
function append(mine, more) {
  const atEnd = list.selectedIndex === mine.calls.length - 1;
  mine.calls.push(...more);
  list.append(...more.map(call => make('option', { className: call.failed ? 'failed' : '' }, `${call.number}. ${call.summary}`)));
  const place = mine.calls.findIndex(call => call.number === mine.place);
  if (place >= 0) mine.place = undefined;
  const kept = atEnd ? mine.calls.length - 1 : list.selectedIndex;
  step(place < 0 ? kept : place);
}

/** @param {number} index */
function step(index) {
  if (!view) return;
  const { calls, session, state } = view, call = calls[index];
  list.selectedIndex = index;
  Object.assign(scrubber, { max: String(calls.length - 1), value: String(index) });
  // A disabled button would lose the keyboard's focus.
  byId('previous').ariaDisabled = String(index <= 0);
  byId('next').ariaDisabled = String(index >= calls.length - 1);
  byId('export', HTMLButtonElement).disabled = !call;
  setText(byId('position'), state === 'failed' ? 'Not all loaded; trying again' : call ? `${index + 1} of ${calls.length}` : '');
  const when = call && `${new Date(call.at).toLocaleTimeString()} · ${call.millis} ms${call.failed ? ' · failed' : ''}`;
  setText(byId('detail'), call ? `${when}\n${call.tool} ${call.arguments}\n\n${call.result}` : '');

  // A call without an image shows the last one that the agent had seen.
  const seen = calls.slice(0, index + 1).findLast(earlier => earlier.imageType);
  const nothing = state ? 'Loading…' : 'Nothing is recorded.';
  setText(byId('no-shot'), call ? 'The agent had seen no image by this call.' : nothing);
  byId('no-shot').hidden = !(shot.hidden = !seen);
  const path = seen ? `/api/timelines/${session.id}/images/${seen.number}` : '';
  if (path === picture) return;
  picture = path;
  shot.alt = seen ? `The image that call ${seen.number} returned` : '';
  if (!path) return showBlob(shot, null);
  request(path).then(r => r.blob()).catch(() => null).then(blob => {
    if (path !== picture) return;
    showBlob(shot, blob);
    if (!blob) [picture, shot.alt] = ['', 'This image could not be loaded.'];
  });
}

list.onchange = () => step(list.selectedIndex);
scrubber.oninput = () => step(scrubber.valueAsNumber);
byId('previous').onclick = () => list.selectedIndex > 0 && step(list.selectedIndex - 1);
byId('next').onclick = () => list.selectedIndex < list.length - 1 && step(list.selectedIndex + 1);

byId('export').onclick = () => {
  if (!view) return;
  const { id, title } = view.session;
  request(`/api/timelines/${id}/export`, undefined, exportLimit).then(r => r.blob()).then(blob => {
    const href = URL.createObjectURL(blob), name = title.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '');
    make('a', { href, download: `${name || 'timeline'}.html` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }).catch(toast);
};
