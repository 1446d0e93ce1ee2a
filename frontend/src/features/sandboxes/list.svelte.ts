import { firstList, stream, type api } from '../../bridge'
import { navigation, type Problem } from '../../ui'
import type { Sandbox } from './sandbox'

/** The sandboxes, as the backend last sent them. */
class Sandboxes {
  #all: Sandbox[] = $state.raw([])
  loaded = $state(false)
  /** Says why Docker could not be asked. */
  engineProblem: Problem | undefined = $state.raw()

  readonly live = $derived(this.#all.filter(({ status }) => status !== 'deleted'))
  readonly deleted = $derived(this.#all.filter(({ status }) => status === 'deleted'))
  readonly selected = $derived(navigation.screen ? undefined : this.live.find(({ id }) => id === navigation.sandbox))

  constructor() {
    if (firstList) this.#take(firstList)
  }

  /** Keeps the list current until signal aborts. */
  watch(signal: AbortSignal) {
    return stream('watchSandboxes', {}, (list) => this.#take(list), { signal })
  }

  #take(list: api.SandboxList) {
    const before = this.live
    const known = Object.fromEntries(this.#all.map((sandbox) => [sandbox.id, sandbox]))
    // An unchanged sandbox stays the same object, so that nothing which shows it runs again.
    this.#all = list.sandboxes.map((next) => (JSON.stringify(next) === JSON.stringify(known[next.id]) ? (known[next.id] as Sandbox) : next))
    this.engineProblem = list.engine_problem
    this.loaded = true

    // A selection that was never listed is one just created. One that went passes to its neighbour.
    const was = before.findIndex(({ id }) => id === navigation.sandbox)
    const went = was >= 0 && !this.live.some(({ id }) => id === navigation.sandbox)
    if (went || !navigation.sandbox) navigation.sandbox = (this.live[Math.max(was, 0)] ?? this.live.at(-1))?.id ?? ''
  }
}

export const sandboxes = new Sandboxes()
