import type { Component } from 'svelte'
import { toProblem, type Problem } from './faults'
import { Lazy, loadLazyParts } from './lazy.svelte'
import { typeAhead } from './typeahead'

interface Closable {
  onclose: () => void
}

interface Toast {
  problem: Problem
  failed: boolean
  action?: { label: string; run: () => unknown }
}

const toastMillis = 4000
const actionToastMillis = 10_000
const maxToasts = 3

class Layers {
  dialogs: { view: Lazy<Closable>; props: Closable }[] = $state.raw([])
  toasts: Toast[] = $state.raw([])
}

export const layers = new Layers()

/** Shows a component that renders a Dialog, giving it the onclose that removes it. Resolves then. */
export function openDialog<Props extends Closable>(shown: Component<Props> | Lazy<Props>, props: Omit<Props, 'onclose'>) {
  const view = shown instanceof Lazy ? shown : { component: shown }
  return new Promise<void>((resolve, reject) => {
    const onclose = () => {
      layers.dialogs = layers.dialogs.filter((other) => other !== dialog)
      resolve()
    }
    const dialog = { view: view as Lazy<Closable>, props: { ...props, onclose } }
    layers.dialogs = [...layers.dialogs, dialog]
    if (!view.component) typeAhead(loadLazyParts()).catch((thrown) => (reject(thrown), onclose()))
  })
}

/** Closes each dialog that shows view, or else all. */
export function closeDialogs(view?: unknown) {
  for (const dialog of layers.dialogs) if (!view || dialog.view === view) dialog.props.onclose()
}

/** Whether a dialog or a menu has the keyboard. */
export const overlayOpen = () => layers.dialogs.length > 0 || document.querySelector('[role=menu]') !== null

function show(shown: Toast) {
  const others = layers.toasts.filter((other) => other.problem.message !== shown.problem.message)
  layers.toasts = [...others, shown].slice(-maxToasts)
}

export function dismissToast(shown: Toast) {
  layers.toasts = layers.toasts.filter((other) => other !== shown)
}

/** Says for a moment that something went well. */
export function toast(message: string, action?: Toast['action']) {
  const shown = { problem: { message }, failed: false, action }
  show(shown)
  setTimeout(dismissToast, action ? actionToastMillis : toastMillis, shown)
}

/** Runs work, and shows its failure as a toast that stays until dismissed. */
export async function attempt(work: () => unknown) {
  try {
    await work()
  } catch (thrown) {
    const problem = toProblem(thrown)
    if (problem.code !== 'cancelled') show({ problem, failed: true })
  }
}
