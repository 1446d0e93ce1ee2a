import { onDestroy } from 'svelte'

/** A signal that aborts when the component goes, so that closing a dialog cancels its work. */
export function lifetime(): AbortSignal {
  const controller = new AbortController()
  onDestroy(() => controller.abort())
  return controller.signal
}
