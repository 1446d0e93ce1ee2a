// The adapter for a browser tab served by `pinbox serve`.
import type { Transport } from './connection';
import { Fault } from './fault';
import { externalURL, type Native } from './native';

// Not a cookie: a cookie would also go to the other ports of this host, forwarded ones among them.
const tokenKey = 'pinbox.session';
const signedOutCode = 4401;

function signedOut(): Fault {
  return new Fault({
    kind: 'denied',
    code: 'signed_out',
    message: 'This browser is not signed in to Pinbox.',
    remedy: 'Open a new sign-in link. Each one works once.',
    command: 'pinbox serve',
  });
}

function disconnected(): Fault {
  return new Fault({
    kind: 'unavailable',
    code: 'disconnected',
    message: 'The connection to Pinbox was lost.',
    remedy: 'Start it again and open its link.',
    command: 'pinbox serve',
  });
}

/** Trades the one-time code in the address, if there is one, for a session. */
async function signIn(): Promise<void> {
  const address = new URL(location.href);
  const code = address.searchParams.get('signin');
  if (!code) return;
  address.searchParams.delete('signin');
  history.replaceState(history.state, '', address);
  const reply = await fetch('/session', { method: 'POST', body: code });
  if (reply.ok) localStorage.setItem(tokenKey, await reply.text());
}

export const socketTransport: Transport = async (onMessage, onClose) => {
  await signIn();
  const token = localStorage.getItem(tokenKey);
  if (!token) throw signedOut();
  const socket = new WebSocket(`ws://${location.host}/session/bridge`, ['pinbox', token]);
  socket.onmessage = (event: MessageEvent<string>) => onMessage(event.data);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    socket.onclose = () => reject(disconnected());
  });
  socket.onclose = (event) => onClose(event.code === signedOutCode ? signedOut() : disconnected());
  return (message) => socket.send(message);
};

export const browserNative: Native = {
  desktop: false,
  openURL: async (url) => void window.open(externalURL(url), '_blank', 'noopener,noreferrer'),
  copy: (text) => navigator.clipboard.writeText(text),
  paste: () => navigator.clipboard.readText(),
  choose: async () => '',
  setMenu: async () => {},
  onIntent: () => () => {},
};
