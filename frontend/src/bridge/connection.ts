import { cancelled, Fault, toFault, type FaultData } from './fault';

/** Opens a channel to Go that keeps messages in order, and returns the function that sends one. */
export type Transport = (onMessage: (message: string) => void, onClose: (fault: Fault) => void) => Promise<Send>;
export type Send = (message: string) => unknown;

interface Frame {
  id: number;
  event?: unknown;
  reply?: unknown;
  fault?: FaultData;
}

interface Running {
  /** Frames that wait for onEvent to finish with an earlier one. */
  inbox: Frame[];
  busy: boolean;
  onEvent?: (event: never) => unknown;
  resolve: (reply: unknown) => void;
  reject: (fault: Fault) => void;
}

/** Carries any number of calls and streams over one transport, which it opens when needed. */
export class Connection {
  readonly #transport: Transport;
  readonly #running = new Map<number, Running>();
  #channel: Promise<Send> | undefined;
  #outbox: object[] = [];
  #sending = false;
  #lastId = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  run<Reply>(operation: string, request: unknown, signal?: AbortSignal, onEvent?: (event: never) => unknown): Promise<Reply> {
    if (signal?.aborted) return Promise.reject(cancelled());
    const id = ++this.#lastId;
    const abort = () => this.#abandon(id, cancelled());
    signal?.addEventListener('abort', abort);
    return new Promise<Reply>((resolve, reject) => {
      this.#running.set(id, { inbox: [], busy: false, onEvent, resolve: (reply) => resolve(reply as Reply), reject });
      // The copy is taken now, so that later changes to a form's state do not alter the request.
      this.#post({ id, operation, request: JSON.parse(JSON.stringify(request)) });
    }).finally(() => {
      this.#running.delete(id);
      signal?.removeEventListener('abort', abort);
    });
  }

  #abandon(id: number, fault: Fault): void {
    const running = this.#running.get(id);
    if (!running) return;
    this.#running.delete(id);
    this.#post({ id, cancel: true });
    running.reject(fault);
  }

  #post(frame: object): void {
    this.#outbox.push(frame);
    if (!this.#sending) void this.#flush();
  }

  async #flush(): Promise<void> {
    this.#sending = true;
    try {
      while (this.#outbox.length > 0) {
        this.#channel ??= this.#transport(
          (message) => this.#receive(message),
          (fault) => this.#close(fault),
        );
        const send = await this.#channel;
        await send(JSON.stringify(this.#outbox.splice(0)));
      }
    } catch (error) {
      this.#close(toFault(error));
    }
    this.#sending = false;
  }

  #close(fault: Fault): void {
    this.#channel = undefined;
    this.#outbox = [];
    for (const running of this.#running.values()) running.reject(fault);
    this.#running.clear();
  }

  #receive(message: string): void {
    const frames = JSON.parse(message) as Frame[];
    for (const frame of frames) this.#running.get(frame.id)?.inbox.push(frame);
    for (const { id } of frames) {
      const running = this.#running.get(id);
      if (running && !running.busy) void this.#deliver(id, running);
    }
  }

  async #deliver(id: number, running: Running): Promise<void> {
    running.busy = true;
    try {
      while (running.inbox.length > 0) {
        const frames = running.inbox.splice(0);
        for (const frame of frames) {
          if (!this.#running.has(id)) return;
          if (frame.fault) return running.reject(new Fault(frame.fault));
          if (!('event' in frame)) return running.resolve(frame.reply);
          await running.onEvent?.(frame.event as never);
        }
        if (this.#running.has(id)) this.#post({ id, handled: frames.length });
      }
      running.busy = false;
    } catch (error) {
      this.#abandon(id, toFault(error));
    }
  }
}
