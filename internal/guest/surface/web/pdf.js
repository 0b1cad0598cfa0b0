/**
 * Tells, in the frame of the browser's PDF viewer, whether that shows the document or asks something of the reader.
 * Nothing moves or loads while it starts, so nothing else shows that it has yet to.
 * @returns {boolean | null} null in any other frame
 */
function showsPDF() { // eslint-disable-line no-unused-vars
  const paint = 200, world = /** @type {{loaded?: number}} */ (globalThis);
  const viewer = document.querySelector('pdf-viewer')?.shadowRoot;
  if (!viewer) return null;
  const progress = viewer.querySelector('viewer-toolbar')?.shadowRoot?.querySelector('[role=progressbar]');
  if (progress?.hasAttribute('hidden') || viewer.querySelector('viewer-password-dialog, viewer-error-dialog')) world.loaded ??= performance.now();
  return performance.now() - (world.loaded ?? Infinity) > paint;
}
