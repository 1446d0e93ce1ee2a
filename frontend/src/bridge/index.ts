// The one way from the page to Go. It is the same in the window and in a browser.
import type { api, Calls, Streams } from './api.gen';
import { browserNative, socketTransport } from './browser';
import { Connection } from './connection';
import type { Native } from './native';
import { wailsBinding, wailsNative, wailsTransport } from './wails';

export type * from './api.gen';
export type { Choice, Intent, Link, MenuItem, Native } from './native';
export { Fault, isCancelled, toFault } from './fault';

/** Go fills in whatever a request leaves out. */
type Sparse<T> = T extends Array<infer Item> ? Array<Sparse<Item>> : T extends object ? { [K in keyof T]?: Sparse<T[K]> } : T;

export type Request<Name extends keyof Calls | keyof Streams> = Sparse<(Calls & Streams)[Name]['request']>;
export type Reply<Name extends keyof Calls> = Calls[Name]['reply'];
export type StreamEvent<Name extends keyof Streams> = Streams[Name]['event'];

export interface Options {
  /** Aborting cancels the work in Go and rejects at once. Nothing is delivered afterwards. */
  signal?: AbortSignal;
}

const binding = wailsBinding();
const connection = new Connection(binding ? wailsTransport(binding) : socketTransport);

export const native: Native = binding ? wailsNative(connection) : browserNative;

/** The sandboxes as they were when the window asked for the page, where app/desktop had them by then. */
export const firstList = (JSON.parse(document.getElementById('first-list')?.textContent ?? 'null') as api.SandboxList | null) ?? undefined;

/** Runs an operation, and rejects with a Fault. Calls run side by side: await one where order matters. */
export function call<Name extends keyof Calls>(name: Name, request: Request<Name>, options: Options = {}): Promise<Reply<Name>> {
  return connection.run(name, request, options.signal);
}

/** Hands a stream's events to onEvent in order, until it ends. A promise from onEvent holds the stream back. */
export async function stream<Name extends keyof Streams>(
  name: Name,
  request: Request<Name>,
  onEvent: (event: StreamEvent<Name>) => unknown,
  options: Options = {},
): Promise<void> {
  await connection.run(name, request, options.signal, onEvent);
}
