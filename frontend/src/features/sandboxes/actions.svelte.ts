import { SvelteMap } from 'svelte/reactivity'
import { call } from '../../bridge'
import { host, showSandbox, toast } from '../../ui'
import type { Sandbox } from './sandbox'

/** What this window has asked of each sandbox and is waiting for, as a word such as "Stopping". */
export const pending = new SvelteMap<string, string>()

function action(word: string, operation: 'startSandbox' | 'stopSandbox' | 'retrySandbox' | 'cancelSandbox') {
  return async ({ id }: Sandbox) => {
    if (pending.has(id)) return
    pending.set(id, word)
    await call(operation, { name: id }).finally(() => pending.delete(id))
  }
}

export const start = action('Starting', 'startSandbox')
export const stop = action('Stopping', 'stopSandbox')
export const retry = action('Retrying', 'retrySandbox')
export const cancel = action('Cancelling', 'cancelSandbox')

export async function runSetup({ id }: Sandbox) {
  await call('runSetup', { name: id })
  showSandbox(id, 'log')
}

export async function copySource({ repository, ref, short_ref, commit }: Sandbox) {
  await host.copy(`${repository}${ref && ` · ${short_ref}`} → ${commit}`)
  toast('Copied the repository and the commit')
}
