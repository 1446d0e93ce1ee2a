import { expect, test } from 'vitest'
import { harmless, ordered, paced } from './wire'

test('output is held back while the emulator is behind, and not otherwise', async () => {
  const waiting = []
  const print = paced((_, done) => waiting.push(done))
  const chunk = btoa('x'.repeat(100_000))
  expect([print(chunk), print(chunk)]).toEqual([undefined, undefined])
  const held = print(chunk)
  expect(held).toBeInstanceOf(Promise)
  waiting.forEach((done) => done())
  await held
  expect(print(chunk)).toBeUndefined()
})

test('input arrives whole and in order, one call at a time', async () => {
  let received = ''
  let open = 0
  const type = ordered(async (base64) => {
    expect(++open).toBe(1)
    await new Promise((resolve) => setTimeout(resolve))
    received += atob(base64)
    open--
  })
  const pieces = ['a', 'b'.repeat(100_000), 'c', '\xff']
  await Promise.all(pieces.map((piece) => type(Uint8Array.from(piece, (letter) => letter.charCodeAt(0)))))
  expect(received).toBe(pieces.join(''))
})

test('pasted text cannot end the paste', () => {
  expect(harmless('é\tok\x1b[201~\x9b\x03rm\r\n')).toBe('é\tok[201~rm\r\n')
})
