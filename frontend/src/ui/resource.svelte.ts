import { on } from 'svelte/events'
import { toProblem, type Problem } from './faults'

/**
 * A value that a component loads. It loads again when state that load reads before its first await
 * changes, and on focus after a failure. A reply that was overtaken, or outlived the component, is dropped.
 */
export class Resource<T> {
  /** It stays through a reload, and is cleared when the inputs change. */
  value: T | undefined = $state.raw()
  fault: Problem | undefined = $state.raw()
  loading = $state(true)

  #load: (signal: AbortSignal) => Promise<T> | undefined
  #request?: AbortController

  /** load returns undefined while there is nothing to load. */
  constructor(load: (signal: AbortSignal) => Promise<T> | undefined) {
    this.#load = load
    $effect(() => {
      this.value = this.fault = undefined
      void this.reload()
      return () => this.#request?.abort()
    })
    $effect(() => on(window, 'focus', () => this.fault && this.reload()))
  }

  reload = async () => {
    this.#request?.abort()
    const { signal } = (this.#request = new AbortController())
    this.loading = true
    try {
      const value = await this.#load(signal)
      if (signal.aborted) return
      this.value = value
      this.fault = undefined
    } catch (thrown) {
      if (signal.aborted) return
      this.fault = toProblem(thrown)
    }
    this.loading = false
  }
}

/** Work that the user starts, such as saving a form. It runs once at a time and keeps its failure. */
export class Task<Args extends unknown[]> {
  busy = $state(false)
  fault: Problem | undefined = $state.raw()

  #work: (...args: Args) => Promise<unknown>

  constructor(work: (...args: Args) => Promise<unknown>) {
    this.#work = work
  }

  run = async (...args: Args) => {
    if (this.busy) return
    this.busy = true
    this.fault = undefined
    try {
      await this.#work(...args)
    } catch (thrown) {
      this.fault = toProblem(thrown)
    }
    this.busy = false
  }
}
