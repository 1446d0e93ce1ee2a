import { SvelteMap } from 'svelte/reactivity'
import type { github } from '../../bridge'
import { Resource, toProblem, type Problem } from '../../ui'

export interface Page<Item> {
  page: github.Page
  items: Item[]
}

/** Streams the pages asked for, or all of them when given none. */
type Fetch<Item> = (pages: number[], onPage: (page: Page<Item>) => void, signal: AbortSignal) => Promise<void>

function distinct<Item>(items: Item[], key: (item: Item) => string | number): Item[] {
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- it never leaves this function
  const seen = new Set<string | number>()
  return items.filter((item) => !seen.has(key(item)) && seen.add(key(item)))
}

/** A list whose pages arrive in any order. It loads while its component lives, and again when its inputs change. */
export class Paged<Item> {
  #pages = new SvelteMap<number, Page<Item>>()
  #inOrder = $derived([...this.#pages.values()].sort((a, b) => a.page.page - b.page.page))
  #failed = $derived(this.#inOrder.filter(({ page }) => page.failure))
  #retrying = $state(false)
  #retryFault: Problem | undefined = $state.raw()
  #key!: (item: Item) => string | number
  #fetch: Fetch<Item>
  #whole: Resource<void>
  #signal!: AbortSignal

  /** An item that moved between two requests is on two pages, and is listed once. */
  readonly items = $derived.by(() => distinct(this.#inOrder.flatMap(({ items }) => items), this.#key))
  /** Says that the host left something out. */
  readonly notice = $derived(this.#inOrder.find(({ page }) => page.notice)?.page.notice)

  constructor(fetch: Fetch<Item>, key: (item: Item) => string | number) {
    this.#fetch = fetch
    this.#key = key
    this.#whole = new Resource((signal) => {
      this.#signal = signal
      this.#retrying = false
      this.#retryFault = undefined
      signal.addEventListener('abort', () => this.#pages.clear())
      return this.#load([], signal)
    })
  }

  get loading() {
    return this.#whole.loading || this.#retrying
  }

  get fault(): Problem | undefined {
    return this.#whole.fault ?? this.#retryFault ?? this.#failed[0]?.page.failure
  }

  /** Asks again for what failed, and keeps the rest. */
  retry = async () => {
    if (this.#whole.fault) return this.#whole.reload()
    if (this.#retrying || this.#failed.length === 0) return
    const signal = this.#signal
    this.#retrying = true
    const failure = await this.#load(this.#failed.map(({ page }) => page.page), signal).then(() => undefined, toProblem)
    if (signal.aborted) return
    this.#retryFault = failure
    this.#retrying = false
  }

  #load(pages: number[], signal: AbortSignal) {
    // Pages that arrive together are shown together, since each showing goes through the whole list.
    const arrived: Page<Item>[] = []
    const show = () => arrived.splice(0).forEach((page) => signal.aborted || this.#pages.set(page.page.page, page))
    return this.#fetch(pages, (page) => void (arrived.push(page) === 1 && setTimeout(show)), signal).finally(show)
  }
}
