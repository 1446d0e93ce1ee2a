import { diffWordsWithSpace } from 'diff'
import { nameOf, unseen } from '../../ui/visible'
import type { Line } from './rows'

export interface Span {
  text: string
  /** changed is what differs from the line's counterpart, and unseen names a character that has no glyph. */
  style?: 'changed' | 'unseen'
}

const longestShown = 5000
const longestCompared = 1000

function reveal({ text, style }: Span): Span[] {
  return text.split(unseen).flatMap((part, i): Span[] => {
    if (i % 2) return [{ text: nameOf(part), style: 'unseen' }]
    return part ? [{ text: part, style }] : []
  })
}

function compare(text: string, other: string): Span[] | undefined {
  if (text.length + other.length > longestCompared) return
  const spans = diffWordsWithSpace(other, text)
    .filter((change) => !change.removed)
    .map((change): Span => ({ text: change.value, style: change.added ? 'changed' : undefined }))
  const kept = spans.reduce((sum, span) => sum + (span.style ? 0 : span.text.trim().length), 0)
  // Marking nearly all of a line says nothing.
  return kept * 3 >= Math.max(text.trim().length, other.trim().length) ? spans : undefined
}

/** Splits a line for display. A final CR shows only where it is what changed. */
export function spansOf({ text, counterpart }: Pick<Line, 'text' | 'counterpart'>): Span[] {
  if (counterpart?.endsWith('\r') !== false) [text, counterpart] = [text.replace(/\r$/, ''), counterpart?.slice(0, -1)]
  const spans = (counterpart !== undefined && compare(text, counterpart)) || [{ text: text.slice(0, longestShown) }]
  const rest = text.length - longestShown
  return [...spans.flatMap(reveal), ...(rest > 0 ? [{ text: `${rest.toLocaleString('en')} more characters`, style: 'unseen' } as const] : [])]
}
