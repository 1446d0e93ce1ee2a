import { expect, test } from 'vitest'
import { parsePatch } from './rows'
import { spansOf } from './spans'
import { visible } from '../../ui/visible'

test('lines are numbered on both sides, and a replaced line is paired', () => {
  const patch = '@@ -9,3 +19,3 @@ fn\n same\n-old\n+new\n @@ -1 +1 @@\n@@ -40,0 +50 @@\n+last\n\\ No newline at end of file\n'
  expect(parsePatch(patch)).toEqual([
    { kind: 'hunk', text: '@@ -9,3 +19,3 @@ fn' },
    { kind: 'context', text: 'same', oldNumber: 9, newNumber: 19 },
    { kind: 'removed', text: 'old', oldNumber: 10, counterpart: 'new' },
    { kind: 'added', text: 'new', newNumber: 20, counterpart: 'old' },
    { kind: 'context', text: '@@ -1 +1 @@', oldNumber: 11, newNumber: 21 },
    { kind: 'hunk', text: '@@ -40,0 +50 @@' },
    { kind: 'added', text: 'last', newNumber: 50 },
    { kind: 'remark', text: 'No newline at end of file' },
  ])
})

const marked = (text: string, counterpart?: string) =>
  spansOf({ text, counterpart })
    .map((span) => (span.style ? `[${span.text}]` : span.text))
    .join('')

test('only the words that changed are marked', () => {
  expect(marked('sum += price * count', 'sum += price')).toBe('sum += price[ * count]')
  expect(marked('something else entirely', 'sum += price')).toBe('something else entirely')
})

test('characters with no glyph are spelled out', () => {
  expect(marked('if (admin\u202e) {\x1b')).toBe('if (admin[U+202E]) {[U+001B]')
  expect(visible('a\nb')).toBe('a‹U+000A›b')
})

test('a final CR shows only where it is the change', () => {
  expect(marked('one two\r')).toBe('one two')
  expect(marked('one two\r', 'one 2\r')).toBe('one [two]')
  expect(marked('one two\r', 'one two')).toBe('one two[CR]')
})

test('a very long line is cut, and says so', () => {
  expect(marked('x'.repeat(6000))).toBe(`${'x'.repeat(5000)}[1,000 more characters]`)
})
