// Stepping through a session's calls.
import { byId, make, setText, showBlob, toast } from './dom.js';
import { request } from './server.js';

/** @import {Recorded} from './server.js' */
/**
 * @typedef {{number: number, at: string, millis: number, tool: string, summary: string, arguments: string,
 *   result: string, failed?: boolean, imageType?: string}} Call
 * @typedef {{session: Recorded, calls: Call[], expected: number, loading: boolean}} View
 */

const list = byId('calls', HTMLSelectElement), scrubber = byId('scrubber', HTMLInputElement), shot = byId('shot', HTMLImageElement);

/** @type {View | undefined} */
let view;
let picture = '';

/**
 * @param {Recorded} session
 * @param {number} expected how many calls it is known to have; -1 if it records none
 */
export function showTimeline(session, expected) {
  const isNew = view?.session.id !== session.id;
  if (!view || isNew) {
    view = { session, calls: [], expected, loading: false };
    list.replaceChildren();
    step(-1);
  }
  if (isNew || view.expected !== expected) {
    view.expected = expected;
    if (!view.loading) load(view);
  }
}

/**
 * Other failures need no word: a session has no record until its first call, and a lost connection shows by itself.
 * @param {Error} error
 */
export function tellUnreadable(error) {
  if (error.cause === 500) toast(error.message);
}

/** @param {View} mine */
async function load(mine) {
  mine.loading = true;
  // A call is counted a moment before it is on disk, and on a full disk never gets there.
  for (let tries = 0; view === mine && tries < 10;) {
    const after = mine.calls.at(-1)?.number ?? 0;
    /** @type {Call[]} */
    const more = (await request(`/api/timelines/${mine.session.id}?after=${after}`).then(r => r.json(), tellUnreadable)) ?? [];
    if (view !== mine || (!more.length && after >= mine.expected)) break;
    const atEnd = list.selectedIndex === mine.calls.length - 1;
    mine.calls.push(...more);
    list.append(...more.map(call => make('option', { className: call.failed ? 'failed' : '' }, `${call.number}. ${call.summary}`)));
    step(atEnd ? mine.calls.length - 1 : list.selectedIndex);
    if (!more.length) await new Promise(resolve => setTimeout(resolve, 100 * ++tries));
  }
  mine.loading = false;
}

/** @param {number} index */
function step(index) {
  if (!view) return;
  const { calls, session, expected } = view, call = calls[index];
  list.selectedIndex = index;
  Object.assign(scrubber, { max: String(calls.length - 1), value: String(index) });
  byId('previous', HTMLButtonElement).disabled = index <= 0;
  byId('next', HTMLButtonElement).disabled = index >= calls.length - 1;
  byId('export', HTMLButtonElement).disabled = !call;
  setText(byId('position'), `${index + 1} of ${calls.length}`);
  const when = call && `${new Date(call.at).toLocaleTimeString()} · ${call.millis} ms${call.failed ? ' · failed' : ''}`;
  setText(byId('detail'), call ? `${when}\n${call.tool} ${call.arguments}\n\n${call.result}` : '');

  // A call without an image shows the last one that the agent had seen.
  const seen = calls.slice(0, index + 1).findLast(earlier => earlier.imageType);
  const nothing = expected < 0 ? 'This session is not recorded.' : 'Nothing is recorded yet.';
  setText(byId('no-shot'), call ? 'The agent had seen no image by this call.' : nothing);
  byId('no-shot').hidden = !(shot.hidden = !seen);
  const path = seen ? `/api/timelines/${session.id}/images/${seen.number}` : '';
  if (path === picture) return;
  picture = path;
  shot.alt = seen ? `The image that call ${seen.number} returned` : '';
  if (!path) return showBlob(shot, null);
  request(path).then(r => r.blob(), () => null).then(blob => path === picture && showBlob(shot, blob));
}

list.onchange = () => step(list.selectedIndex);
scrubber.oninput = () => step(scrubber.valueAsNumber);
byId('previous').onclick = () => step(list.selectedIndex - 1);
byId('next').onclick = () => step(list.selectedIndex + 1);

byId('export').onclick = () => {
  if (!view) return;
  const { id, title } = view.session;
  request(`/api/timelines/${id}/export`).then(r => r.blob()).then(blob => {
    const href = URL.createObjectURL(blob), name = title.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '');
    make('a', { href, download: `${name || 'timeline'}.html` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }).catch(toast);
};
