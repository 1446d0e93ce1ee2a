import type { ComponentProps } from 'svelte'
import type Confirm from './Confirm.svelte'
import { Lazy } from './lazy.svelte'
import { openDialog } from './overlays.svelte'

const dialog = new Lazy(() => import('./Confirm.svelte'))

/** Asks before doing something, and resolves to whether the user agreed. */
export async function confirm(question: Omit<ComponentProps<typeof Confirm>, 'onclose' | 'onagree'>) {
  let agreed = false
  await openDialog(dialog, { ...question, onagree: () => (agreed = true) })
  return agreed
}
