const byteUnits = ['B', 'KB', 'MB', 'GB', 'TB']

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), byteUnits.length - 1)
  const size = bytes / 1024 ** power
  return `${Number(size.toFixed(size < 10 ? 1 : 0))} ${byteUnits[power]}`
}

export function formatMillis(millis: number): string {
  if (millis < 1) return '<1 ms'
  if (millis < 1000) return `${Math.round(millis)} ms`
  if (millis < 60_000) return `${(millis / 1000).toFixed(1)} s`
  return `${Math.floor(millis / 60_000)} min ${Math.floor((millis % 60_000) / 1000)} s`
}

let relative: Intl.RelativeTimeFormat | undefined
const spans = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const

/** "3 days ago" or "in 2 hours". */
export function formatRelative(time: string, now = Date.now()): string {
  const seconds = (Date.parse(time) - now) / 1000
  const span = spans.find(([, length]) => Math.abs(seconds) >= length)
  relative ??= new Intl.RelativeTimeFormat('en')
  return span ? relative.format(Math.round(seconds / span[1]), span[0]) : 'just now'
}

/** "2026-03-31 14:05", in local time. The first screen has this and count, and Intl takes 10 ms to start. */
export function formatTime(time: string): string {
  const date = new Date(time)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

/** "1 file" or "2,000 files". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${n < 1000 ? n : n.toLocaleString('en')} ${n === 1 ? one : many}`
}

export const amountHint = 'Give a number up to 100000, such as 2 or 0.5.'

/** Reads a typed limit, where nothing is zero. It is undefined for what amountHint rules out. */
export function parseAmount(text: string): number | undefined {
  // A comma before three digits may mean thousands, so it is refused and not guessed at.
  const amount = Number(text.replace(/,(?=\d{1,2}\s*$)/, '.'))
  return amount >= 0 && amount <= 100_000 ? amount : undefined
}
