// Runs before each document's own scripts and stays. The page can neither see it nor change what it uses.

/**
 * @typedef {{activity: Activity, notices: (Notice & {age: number})[]}} Account
 * @typedef {{report: (age: number) => Promise<Account>}} Watcher
 * @returns {Watcher}
 */
function watch() { // eslint-disable-line no-unused-vars
  const motion = followMotion(), notices = collectNotices();

  const observer = new MutationObserver(changes => {
    for (const change of changes) {
      if (change.attributeName === 'style') motion.stir(change.target);
      else if (change.attributeName === 'aria-invalid' || change.attributeName === 'role') notices.noteChange(change);
      for (const node of change.addedNodes) if (node instanceof Element) takeIn(node);
    }
    notices.noteChange();
  });

  /** @param {Element | ShadowRoot} root */
  function takeIn(root) {
    notices.discover(root);
    for (const element of [root, ...root.querySelectorAll('*')]) if (element instanceof Element && element.shadowRoot) observe(element.shadowRoot);
  }

  /** @param {Element | ShadowRoot} root */
  function observe(root) {
    const attributeFilter = ['style', 'class', 'hidden', 'open', 'role', 'aria-invalid'];
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter, attributeOldValue: true });
    takeIn(root);
  }

  function begin() {
    if (document.documentElement) observe(document.documentElement);
    notices.look(true);
  }
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', begin, { capture: true, once: true });
  else begin();

  return {
    async report(age) {
      const since = performance.now() - age, activity = await motion.activity(since);
      return { activity, notices: notices.take(since).map(notice => ({ ...notice, age: performance.now() - notice.at })) };
    },
  };
}
