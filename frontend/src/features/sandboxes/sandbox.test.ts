import { expect, test } from 'vitest'
import { timeTaken } from './sandbox'

test('the time taken counts an overlap once, and a gap not at all', () => {
  const step = (start, millis) => ({ started: new Date(start).toISOString(), millis })
  expect(timeTaken([step(9000, 5), step(0, 100), step(50, 100), step(60, 10)])).toBe(155)
})
