export type FaultKind = 'failed' | 'invalid' | 'not_found' | 'denied' | 'unavailable' | 'conflict' | 'cancelled';

/** A fault as Go sends it. */
export interface FaultData {
  kind: FaultKind;
  code: string;
  message: string;
  remedy?: string;
  command?: string;
  details?: string[];
}

/** A failure in words that are safe to show. */
export class Fault extends Error implements FaultData {
  readonly kind: FaultKind;
  readonly code: string;
  readonly remedy: string;
  readonly command: string;
  readonly details: string[];

  constructor(data: FaultData) {
    super(data.message);
    this.name = 'Fault';
    this.kind = data.kind;
    this.code = data.code;
    this.remedy = data.remedy ?? '';
    this.command = data.command ?? '';
    this.details = data.details ?? [];
  }
}

export function cancelled(): Fault {
  return new Fault({ kind: 'cancelled', code: 'cancelled', message: 'Cancelled.' });
}

export function isCancelled(error: unknown): boolean {
  return error instanceof Fault && error.kind === 'cancelled';
}

/** Turns whatever was thrown into a Fault. */
export function toFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  const text = error instanceof Error ? error.message : String(error);
  return new Fault({ kind: 'failed', code: 'unexpected', message: `Something went wrong: ${text}`, remedy: 'Try again.' });
}
