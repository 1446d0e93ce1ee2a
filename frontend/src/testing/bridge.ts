// A bridge whose replies the test gives by hand, in any order. Unlike the real one it delivers a
// reply after an abort too, so a test shows that the page itself drops it.
import { tick } from 'svelte'
import { afterEach, vi } from 'vitest'
import { Fault } from '../bridge/fault'

export * from '../bridge/fault'

let requests = []
let standing = {}
afterEach(() => {
  requests = []
  standing = {}
})

async function settle() {
  await new Promise((resolve) => setTimeout(resolve))
  await tick()
}

export function stream(name, request, onEvent, { signal } = {}) {
  return new Promise((resolve, reject) => {
    requests.push({
      name,
      request,
      signal,
      emit: (event) => (onEvent(event), settle()),
      reply: (value) => (resolve(value), settle()),
      fail: (fault) => (reject(new Fault({ kind: 'failed', code: 'failed', ...fault })), settle()),
    })
    if (name in standing) resolve(standing[name])
  })
}

export const call = (name, request, options) => stream(name, request, undefined, options)

export const firstList = undefined

export const native = { desktop: true, setMenu: vi.fn(), onIntent: vi.fn(() => () => {}), choose: vi.fn() }

/** Answers these operations at once, each with its value. */
export const always = (replies) => Object.assign(standing, replies)

export const sent = (name) => requests.filter((request) => request.name === name)

export const last = (name) => sent(name).at(-1)
