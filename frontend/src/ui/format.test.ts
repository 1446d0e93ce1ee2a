import { expect, test } from 'vitest'
import { formatBytes, formatMillis, formatRelative } from './format'

test('sizes, durations and times read as people say them', () => {
  expect([0, 1023, 1536, 20 * 2 ** 30].map(formatBytes)).toEqual(['0 B', '1023 B', '1.5 KB', '20 GB'])
  expect([7, 1250, 61_000].map(formatMillis)).toEqual(['7 ms', '1.3 s', '1 min 1 s'])
  const now = Date.parse('2026-01-10T00:00:00Z')
  const times = ['2026-01-09T23:59:30Z', '2026-01-09T21:00:00Z', '2026-01-16T23:59:00Z']
  expect(times.map((time) => formatRelative(time, now))).toEqual(['just now', '3 hours ago', 'in 7 days'])
})
