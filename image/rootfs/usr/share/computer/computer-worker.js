// The extension's worker. DevTools has no event for a changed cookie, so this tells the daemon, through the
// binding that the daemon adds when it attaches.
chrome.cookies.onChanged.addListener(({ cookie, removed, cause }) => {
  if (removed && cause === 'overwrite') return; // the new value follows
  const { name, value, domain, path, partitionKey } = cookie, expires = removed ? 1 : (cookie.expirationDate ?? -1);
  globalThis.cookieChanged?.(JSON.stringify({ name, value, domain, path, partitionKey, expires }));
});

// Listening for these starts the worker with the browser.
chrome.runtime.onStartup.addListener(() => {});
chrome.runtime.onInstalled.addListener(() => {});
