import RFB from './novnc/core/rfb.js';

const link = new URLSearchParams(location.hash.slice(1));
const status = /** @type {HTMLElement} */ (document.getElementById('status'));
const screen = /** @type {HTMLElement} */ (document.getElementById('screen'));

function connect() {
  const address = `ws://${location.host}/vnc/${link.get('screen') ?? 'first'}`;
  const rfb = new RFB(screen, address, { wsProtocols: ['rfb', `key.${link.get('key')}`] });
  rfb.viewOnly = true;
  rfb.scaleViewport = true;
  rfb.addEventListener('connect', () => (status.hidden = true));
  rfb.addEventListener('disconnect', () => {
    status.hidden = false;
    status.textContent = 'Waiting for a screen. If an agent has one open, check that this link is whole.';
    setTimeout(connect, 1000);
  });
}

connect();
