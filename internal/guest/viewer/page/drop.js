// Files that the person drops or picks go to ~/Downloads, one after another. Each has a row that says how it went.
import { byId, make, setText } from './dom.js';
import { authorization } from './server.js';

const overlay = byId('drop'), picker = byId('files', HTMLInputElement), panel = byId('uploads'), rows = byId('upload-rows');
const dismiss = byId('dismiss-uploads');

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Set<AbortController>} */
const unfinished = new Set();
let closing = 0;

/** Ends uploads that a lost connection would leave hanging. */
export const abortUploads = () => unfinished.forEach(upload => upload.abort());

/**
 * Sends a file, and returns where it was saved. Only XMLHttpRequest reports an upload's progress.
 * @param {File} file
 * @param {HTMLProgressElement} bar
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
function post(file, bar, signal) {
  const cutOff = 'the connection to the computer was lost. Send it again once the computer is running.';
  return new Promise((resolve, reject) => {
    if (signal.aborted) return reject(cutOff);
    const request = new XMLHttpRequest();
    request.open('POST', `/api/downloads?name=${encodeURIComponent(file.name)}`);
    request.setRequestHeader('Authorization', authorization);
    request.upload.onprogress = event => Object.assign(bar, { max: event.total, value: event.loaded });
    request.onloadend = () => {
      if (request.status === 200) return resolve(JSON.parse(request.responseText));
      if (request.status) return reject(request.responseText);
      file.slice(0, 1).arrayBuffer().then(() => reject(cutOff), () => reject('it cannot be read. It may have been changed or moved; pick it again.'));
    };
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

/**
 * @param {File} file
 * @param {boolean} [isFolder]
 */
function upload(file, isFolder) {
  const bar = make('progress', { value: 0, ariaLabel: file.name }), row = make('li', {}, file.name, bar), mine = new AbortController();
  rows.append(row);
  unfinished.add(mine);
  panel.hidden = false;
  dismiss.hidden = true;
  clearTimeout(closing);
  queue = queue.then(() => (isFolder ? Promise.reject('it is a folder. Zip it first.') : post(file, bar, mine.signal))).then(
    path => setText(row, `Saved as ${path}`),
    why => Object.assign(row, { className: 'failed', textContent: `${file.name} was not sent: ${why}` }),
  ).then(() => {
    unfinished.delete(mine);
    dismiss.hidden = unfinished.size > 0;
    const unsettled = rows.querySelector('.failed, :has(progress)');
    if (unsettled) unsettled.scrollIntoView({ block: 'nearest' });
    else closing = setTimeout(() => dismiss.click(), 10_000);
  });
}

dismiss.onclick = () => {
  panel.hidden = true;
  rows.replaceChildren();
};

/** @param {DragEvent} event */
function takes(event) {
  const hasFiles = Boolean(event.dataTransfer?.types.includes('Files'));
  if (hasFiles) event.preventDefault();
  return hasFiles;
}

addEventListener('dragenter', event => (overlay.hidden = !takes(event)));
addEventListener('dragover', takes);
overlay.ondragleave = () => (overlay.hidden = true);
addEventListener('drop', event => {
  overlay.hidden = true;
  if (!takes(event)) return;
  for (const item of event.dataTransfer?.items ?? []) {
    const file = item.getAsFile();
    if (file) upload(file, item.webkitGetAsEntry()?.isDirectory);
  }
});

byId('upload').onclick = () => picker.click();
picker.onchange = () => {
  for (const file of picker.files ?? []) upload(file);
  picker.value = '';
};
