import { SvelteMap, SvelteSet } from 'svelte/reactivity'
import { call, type api, type work } from '../../bridge'
import { Resource, Task } from '../../ui'
import { rowsOf } from './rows'

const filesPerLoad = 200

/** The changes of a sandbox. Patches that did not fit in the first reply load as they come into view. */
export class Diff {
  changes: Resource<work.Changes>
  collapsed = new SvelteSet<string>()

  #request: () => api.ChangesRequest
  /** Files loaded later, by the file of the first reply that they replace. */
  #loaded = new SvelteMap<work.File, work.File>()

  constructor(request: () => api.ChangesRequest) {
    this.#request = request
    this.changes = new Resource((signal) => call('getChanges', request(), { signal }))
    $effect(() => {
      if (this.changes.value) this.#loaded.clear()
    })
  }

  files = $derived.by(() => (this.changes.value?.files ?? []).map((file) => this.#loaded.get(file) ?? file))
  rows = $derived(this.files.flatMap((file) => rowsOf(file).slice(0, this.collapsed.has(file.path) ? 1 : undefined)))

  toggle(path: string) {
    if (!this.collapsed.delete(path)) this.collapsed.add(path)
  }

  /** Loads a long file alone, or a pending one with those around it. */
  load = new Task(async (file: work.File) => {
    const listed = this.changes.value?.files ?? []
    const at = this.files.indexOf(file)
    const around = file.content === 'long' ? [at] : Array.from({ length: filesPerLoad }, (_, i) => at - (i < 20 ? i : 19 - i))
    const wanted = around.filter((i) => this.files[i]?.content === file.content).map((i) => listed[i] as work.File)
    const paths = wanted.flatMap(({ path, old_path }) => (old_path ? [path, old_path] : [path]))
    const reply = await call('getChanges', { ...this.#request(), paths })
    for (const before of wanted) {
      const after = reply.files.find(({ path }) => path === before.path) ?? { ...before, content: 'text' }
      // Asking again for the same files would meet the same budget.
      this.#loaded.set(before, after.content === 'pending' ? { ...after, content: 'long' } : after)
    }
  })
}
