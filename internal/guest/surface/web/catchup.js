/**
 * Waits until the page has handled pending input, which it does before a frame, and has run the timers that this set
 * off at once. It then reports on this document and the frames in it that it can reach. A frame answers only if it
 * has the keyboard.
 * @param {number} age how many ms ago the batch began
 * @returns {Promise<{reports: Account[], beyond: boolean, pdf: boolean, status: number, failure: string} | null>} beyond is whether the keyboard is in a frame
 *   that it cannot reach, and pdf whether a document is a PDF that has only just arrived
 */
async function catchUp(age) { // eslint-disable-line no-unused-vars
  /** @type {(inner: Document | null) => boolean} */
  const beyond = inner => {
    let element = inner?.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return !inner || (element?.localName === 'iframe' && beyond(/** @type {HTMLIFrameElement} */ (element).contentDocument));
  };
  if (window !== top && (!document.hasFocus() || beyond(document))) return null;
  await nextFrame();
  await new Promise(done => setTimeout(done));

  /** @type {Promise<Account>[]} */
  const reports = [];
  let pdf = false;
  for (const views = /** @type {Window[]} */ ([window]); views.length && reports.length < 10;) {
    const view = /** @type {Window & {watcher?: Watcher}} */ (views.shift());
    pdf ||= view.document.contentType === 'application/pdf' && view.performance.now() < 15_000;
    if (view.watcher) reports.push(view.watcher.report(age));
    for (const frame of view.length ? view.document.querySelectorAll('iframe') : []) {
      if (frame.contentDocument?.defaultView && frame.checkVisibility()) views.push(frame.contentDocument.defaultView);
    }
  }
  const status = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'))[0]?.responseStatus ?? 0;
  const failure = location.protocol === 'chrome-error:' ? tidy(document.querySelector('.error-code')?.textContent ?? '') || 'no page' : '';
  return { reports: await Promise.all(reports), beyond: beyond(document), pdf, status, failure };
}
