import { call, type api, type box, type Link } from '../../bridge'
import { requestID, Resource, showSandbox, Task } from '../../ui'
import { repoName } from '../sandboxes/pin'
import { typedSource, type Source } from './sources'

/** Somebody who is only passing through a repository starts no download. */
const prefetchAfterMillis = 300

/** The choices in one create sheet, and what the backend says of them. */
export class Draft {
  source: Source | undefined = $state.raw()
  /** Empty is the source's own ref, or else its default. */
  ref = $state('')
  name = $state('')
  options: box.Options = $state({ depth: 0 })
  /** Set for as long as the source is the one that a link named. */
  link: Link | undefined = $state.raw()
  /** A link's host that gh does not know is left alone until the user agrees. */
  mayContact = $state(true)
  /** The user pressed Create while the commit was on its way. */
  waiting = $state(false)

  readonly resolved: Resource<api.Resolved>
  readonly workflows: Resource<api.WorkflowList>
  readonly creating: Task<[api.Resolved]>
  /** It goes back to the default for each commit, so that a choice for a branch never carries over to a pull request. */
  workflow = $derived.by(() => this.workflows.value?.default ?? '')

  constructor(oncreated: () => void, source?: string, link?: Link) {
    if (source) this.source = typedSource(source)
    if (link) {
      this.source = { kind: 'typed', text: link.source, label: repoName(link.repo) }
      Object.assign(this, { link, ref: link.ref, mayContact: link.host_known })
    }

    this.resolved = new Resource((signal) =>
      this.source && this.mayContact ? call('resolveSource', { source: this.source.text, ref: this.ref }, { signal }) : undefined,
    )
    this.workflows = new Resource((signal) => {
      const resolved = this.resolved.value
      return resolved && call('listWorkflows', { pin: resolved.pin, profile: resolved.profile }, { signal })
    })

    const request_id = requestID()
    this.creating = new Task(async (resolved) => {
      const { id } = await call('createSandbox', { ...this.#checkout(resolved), name: this.name.trim(), request_id })
      showSandbox(id, 'overview')
      oncreated()
    })

    $effect(() => {
      if (!this.waiting || this.resolved.loading) return
      this.waiting = false
      if (this.resolved.value && !this.resolved.value.warnings.length) void this.creating.run(this.resolved.value)
    })
    $effect(() => this.#prefetch())
  }

  chooseSource(source: Source) {
    Object.assign(this, { source, link: undefined, mayContact: true })
    this.chooseRef('')
  }

  chooseRef(ref: string) {
    Object.assign(this, { ref, waiting: false })
    this.creating.fault = undefined
  }

  submit = () => {
    if (this.resolved.value) void this.creating.run(this.resolved.value)
    else if (this.resolved.loading && !this.link) this.waiting = true
  }

  #checkout({ pin, profile }: api.Resolved) {
    return { pin, options: { ...this.options, profile, workflow: this.workflow } }
  }

  /** Fills the cache while the user finishes the form, and returns the way to stop. */
  #prefetch() {
    const resolved = this.resolved.value
    if (!resolved || this.link) return
    // Of the options only the depth shapes a checkout, so no other restarts it.
    void this.options.depth
    const stop = new AbortController()
    // Create reports whatever goes wrong here.
    const begin = () => call('prefetch', this.#checkout(resolved), { signal: stop.signal }).catch(() => {})
    const timer = setTimeout(begin, prefetchAfterMillis)
    return () => (clearTimeout(timer), stop.abort())
  }
}
