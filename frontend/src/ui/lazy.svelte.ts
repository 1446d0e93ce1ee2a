import type { Component } from 'svelte'

const loaders: (() => Promise<void>)[] = []

/** A component that the first screen does without, so that the window need not wait for its script. */
export class Lazy<Props extends object = Record<string, never>> {
  /** Undefined, which renders as nothing, until it is loaded. */
  component: Component<Props> | undefined = $state.raw()

  constructor(load: () => Promise<{ default: Component<Props> }>) {
    loaders.push(async () => void (this.component = (await load()).default))
  }
}

/** Loads every Lazy. The app does so once it has painted. */
export const loadLazyParts = () => Promise.all(loaders.map((load) => load()))

/** Resolves once the first screen has been drawn. Work that it does not show waits for this. */
export const firstPaint = new Promise<void>((resolve) => {
  requestAnimationFrame(() => setTimeout(resolve))
  // A window that is hidden draws no frames.
  setTimeout(resolve, 500)
})
