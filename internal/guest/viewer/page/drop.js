// Files that the person drops or picks go to ~/Downloads.
import { byId, toast } from './dom.js';
import { request } from './server.js';

/** @param {File[]} files */
async function upload(files) {
  const done = [];
  for (const file of files) {
    toast(`Sending ${file.name}…`);
    try {
      done.push(await (await request(`/api/downloads?name=${encodeURIComponent(file.name)}`, file)).json());
    } catch (error) {
      const refused = error instanceof Error && error.cause;
      return toast(refused ? error : `${file.name} was not sent. If it is a folder, zip it first.`);
    }
  }
  if (done.length) toast(`Saved as ${done.join(', ')}`);
}

const overlay = byId('drop'), picker = byId('files', HTMLInputElement);

/** @param {DragEvent} event */
function takes(event) {
  const hasFiles = Boolean(event.dataTransfer?.types.includes('Files'));
  if (hasFiles) event.preventDefault();
  return hasFiles;
}

addEventListener('dragover', event => (overlay.hidden = !takes(event)));
overlay.ondragleave = () => (overlay.hidden = true);
addEventListener('drop', event => {
  overlay.hidden = true;
  if (takes(event)) upload([...(event.dataTransfer?.files ?? [])]);
});

byId('upload').onclick = () => picker.click();
picker.onchange = () => {
  upload([...(picker.files ?? [])]);
  picker.value = '';
};
