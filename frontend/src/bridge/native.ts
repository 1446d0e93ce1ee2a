import { Fault } from './fault';

/** Something that the user asked for outside the page: in a menu, the tray, a notification or a link. */
export type Intent = { kind: 'command'; id: string } | { kind: 'show'; sandbox: string } | { kind: 'link'; link: Link };

/** A pinbox:// link that has been checked. It is untrusted: it only fills in the create sheet. */
export interface Link {
  source: string;
  ref: string;
  repo: { host: string; path: string };
  /** Whether gh is signed in to the host. If not, nothing may contact it before the user confirms. */
  host_known: boolean;
  /** The ids of the sandboxes of that commit. */
  existing: string[];
}

export interface MenuItem {
  id: string;
  label: string;
  menu: string;
  /** Such as "Mod+Shift+N", where Mod is ⌘ on a Mac and Ctrl elsewhere. */
  shortcut?: string;
  /** Puts a separator above the item. */
  divided?: boolean;
  enabled: boolean;
}

export interface Choice {
  kind: 'file' | 'folder' | 'save';
  title: string;
  /** The file name that a save dialog starts with. */
  name?: string;
}

/** What the system does for the page. */
export interface Native {
  /** False in a browser, which has no menus, intents or file dialogs. */
  desktop: boolean;
  /** Opens a web or mail address in the system's program for it. */
  openURL(url: string): Promise<void>;
  copy(text: string): Promise<void>;
  paste(): Promise<string>;
  /** Asks for a path on this machine, and gives "" when the user declines. */
  choose(choice: Choice): Promise<string>;
  setMenu(items: MenuItem[]): Promise<void>;
  /** Intents from before the first subscription are delivered too. Returns the way to unsubscribe. */
  onIntent(handler: (intent: Intent) => void): () => void;
}

/** Returns url in its normal form. A terminal or a repository may have supplied it. */
export function externalURL(url: string): string {
  if (/^(https?:\/\/|mailto:)/i.test(url)) return new URL(url).href;
  throw new Fault({ kind: 'invalid', code: 'url_refused', message: 'Pinbox opens only web and mail addresses.' });
}
