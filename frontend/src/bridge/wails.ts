// The adapter for the desktop window.
import type { Connection, Transport } from './connection';
import { isCancelled, toFault } from './fault';
import { externalURL, type Native } from './native';

/** The methods of Page in app/desktop. */
interface Binding {
  Open(): Promise<number>;
  Send(session: number, message: string): Promise<void>;
  Receive(session: number): Promise<string>;
}

export function wailsBinding(): Binding | undefined {
  return (globalThis as { go?: { desktop?: { Page?: Binding } } }).go?.desktop?.Page;
}

// Wails runs each call in its own goroutine, so one Send and one Receive at a time keep the order.
export function wailsTransport(binding: Binding): Transport {
  return async (onMessage, onClose) => {
    const session = await binding.Open();
    const receive = async () => {
      for (;;) onMessage(await binding.Receive(session));
    };
    receive().catch((error: unknown) => onClose(toFault(error)));
    return (message) => binding.Send(session, message);
  };
}

export function wailsNative(connection: Connection): Native {
  return {
    desktop: true,
    openURL: async (url) => connection.run('native.openURL', externalURL(url)),
    copy: (text) => connection.run('native.copy', text),
    paste: () => connection.run('native.paste', {}),
    choose: (choice) => connection.run('native.choose', choice),
    setMenu: (items) => connection.run('native.setMenu', items),
    onIntent(handler) {
      const subscription = new AbortController();
      connection.run('native.intents', {}, subscription.signal, handler).catch((error: unknown) => {
        if (!isCancelled(error)) throw error;
      });
      return () => subscription.abort();
    },
  };
}
