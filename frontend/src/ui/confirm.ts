import type { ComponentProps } from 'svelte'
import Confirm from './Confirm.svelte'
import { openDialog } from './overlays.svelte'

/** Asks before doing something, and resolves to whether the user agreed. */
export async function confirm(question: Omit<ComponentProps<typeof Confirm>, 'onclose' | 'onagree'>) {
  let agreed = false
  await openDialog(Confirm, { ...question, onagree: () => (agreed = true) })
  return agreed
}
