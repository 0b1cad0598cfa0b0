// The button that picks light or dark.
import { byId, remembered, setText } from './dom.js';

const themes = ['auto', 'light', 'dark'];

/** @param {string} theme */
function setTheme(theme) {
  document.documentElement.dataset.theme = remembered('theme', theme);
  setText(byId('theme'), `Theme: ${theme}`);
  byId('theme').onclick = () => setTheme(themes[(themes.indexOf(theme) + 1) % themes.length]);
}
setTheme(remembered('theme') || 'auto');
