// A terminal's bytes on their way to and from Go.

/** How much output may wait for the emulator before the shell is held back. */
const maxBacklog = 256 << 10
const maxInputCall = 32 << 10

/** Returns a function that hands base64 to write, and returns a promise while write is behind. */
export function paced(write: (bytes: Uint8Array, done: () => void) => void) {
  let backlog = 0
  return (base64: string): Promise<void> | undefined => {
    const bytes = fromBinary(atob(base64))
    backlog += bytes.length
    const written = new Promise<void>((resolve) =>
      write(bytes, () => {
        backlog -= bytes.length
        resolve()
      }),
    )
    return backlog > maxBacklog ? written : undefined
  }
}

/** Returns a function that passes bytes to send as base64, in order and one call at a time. */
export function ordered(send: (base64: string) => Promise<unknown>) {
  let waiting = ''
  let sending = false
  return async (bytes: Uint8Array) => {
    for (const byte of bytes) waiting += String.fromCharCode(byte)
    if (sending) return
    sending = true
    while (waiting) {
      const next = waiting.slice(0, maxInputCall)
      waiting = waiting.slice(maxInputCall)
      // It fails only when the shell has ended, which its stream reports.
      await send(btoa(next)).catch(() => (waiting = ''))
    }
    sending = false
  }
}

export function fromBinary(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length)
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index)
  return bytes
}

/** Drops control characters, with which pasted text could end the paste and run as typed. */
export const harmless = (text: string) => text.replace(/[^\P{Cc}\t\r\n]/gu, '')
