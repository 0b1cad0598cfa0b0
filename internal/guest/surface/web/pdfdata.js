/**
 * @typedef {object} PDFPlugin the part of the browser's PDF viewer that holds the document
 * @property {(version: string, offset: number, size: number) => Promise<{totalFileSize: number, dataToSave: ArrayBuffer}>} getSaveDataBlock
 * @property {() => void} releaseSaveInBlockBuffers
 */

/**
 * Returns the file that the PDF viewer shows, as its own button for saving gets it. It runs in the viewer's world.
 * To request the address again could fail, repeat an order, or bring another document.
 * @param {number} most bytes
 * @returns {Promise<{state: 'loading' | 'locked' | 'failed' | 'large' | 'read', blocks?: string[]}>} blocks are in base64
 */
async function pdfData(most) { // eslint-disable-line no-unused-vars
  const largestBlock = 16_000_000;
  const viewer = /** @type {Element & {loadState_?: string, pluginController_: PDFPlugin} | null} */ (document.querySelector('pdf-viewer'));
  if (viewer?.shadowRoot?.querySelector('viewer-password-dialog')) return { state: 'locked' };
  if (viewer?.loadState_ === 'failed') return { state: 'failed' };
  if (!viewer?.shadowRoot || viewer.loadState_ === 'loading') return { state: 'loading' };

  const plugin = viewer.pluginController_, blocks = [];
  try {
    let offset = 0, total = 0; // which the first block tells
    do {
      const { totalFileSize, dataToSave } = await plugin.getSaveDataBlock('ORIGINAL', offset, Math.min(total - offset, largestBlock));
      total ||= totalFileSize;
      if (total > most) return { state: 'large' };
      if (!dataToSave.byteLength) return { state: 'failed' };
      blocks.push(/** @type {Uint8Array & {toBase64(): string}} */ (new Uint8Array(dataToSave)).toBase64());
      offset += dataToSave.byteLength;
    } while (offset < total);
  } finally {
    plugin.releaseSaveInBlockBuffers();
  }
  return { state: 'read', blocks };
}
