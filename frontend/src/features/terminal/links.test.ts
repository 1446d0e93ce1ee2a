import { expect, test, vi } from 'vitest'
import { native } from '../../bridge'
import { openPort } from '../ports/forwards.svelte'
import { followLink } from './links'

vi.mock('../../bridge', () => ({ native: { openURL: vi.fn() } }))
vi.mock('../../ui', () => ({}))
vi.mock('../ports/forwards.svelte', () => ({ openPort: vi.fn() }))

async function follow(host) {
  vi.clearAllMocks()
  await followLink('app', `http://${host}:3000/`, false)
  return { forwarded: openPort.mock.calls.length, opened: native.openURL.mock.calls.length }
}

test.each([
  'localhost', 'LOCALHOST.', 'app.localhost', '127.0.0.1', '127.1', '0x7f000001', '0.0.0.0', '[::]', '[::1]',
  '[::ffff:127.0.0.1]', '[0:0:0:0:0:FFFF:7f12:3456]', '[::ffff:0.0.0.0]',
])("a link to %s opens the sandbox's port", async (host) => {
  expect(await follow(host)).toEqual({ forwarded: 1, opened: 0 })
})

test.each(['localhost.example.com', '127.0.0.1.example.com', '[::ffff:192.0.2.1]', '[::ffff:7f:1]'])('a link to %s opens as it is', async (host) => {
  expect(await follow(host)).toEqual({ forwarded: 0, opened: 1 })
})
