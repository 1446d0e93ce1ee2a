import type { Terminal } from '@xterm/xterm'
import { on } from 'svelte/events'
import { SvelteMap } from 'svelte/reactivity'
import { call, native, stream } from '../../bridge'
import { attempt, toProblem, type Problem } from '../../ui'
import { sandboxes } from '../sandboxes/list.svelte'
import { followLink } from './links'
import { shortcut } from './shortcuts'
import { fromBinary, harmless, ordered, paced } from './wire'

/** Whether the last thing that the user did was to press a key that moves through a list. */
let browsing = false
on(window, 'keydown', ({ key }) => (browsing = /^(Arrow|Page|Home|End)/.test(key)), { capture: true })
for (const other of ['pointerdown', 'blur']) on(window, other, () => (browsing = false))

/** One shell and its screen. It outlives the component that shows it. */
export class Session {
  readonly element = document.createElement('div')
  fault: Problem | undefined = $state.raw()
  /** Set when the shell has ended with a failure, whose output may be worth reading. */
  exitCode: number | undefined = $state()
  hasSelection = $state(false)

  #terminal?: Terminal
  #started = false
  #life = new AbortController()

  constructor(
    readonly tabs: Tabs,
    readonly number: number,
  ) {
    this.element.addEventListener('paste', this.#onpaste, { capture: true })
  }

  /** Puts the screen in parent. The shell starts the first time, when its size is known. */
  show = (parent: HTMLElement) => {
    parent.append(this.element)
    if (!this.#started) this.#run().catch((thrown) => (this.fault = toProblem(thrown)))
    this.#started = true
    this.#terminal?.scrollToBottom()
    this.focus()
    return () => this.element.remove()
  }

  /** It leaves the focus on a list of tabs or sandboxes that the arrow keys are moving through. */
  focus() {
    if (!browsing || !document.activeElement?.matches('[role=tab], [role=listbox], [role=option]')) this.#terminal?.focus()
  }

  copy = () => attempt(() => this.hasSelection && native.copy(this.#terminal?.getSelection() ?? '').then(() => this.#terminal?.focus()))

  paste = () => attempt(async () => this.#paste(await native.paste()))

  end() {
    this.#life.abort()
  }

  #paste(text: string) {
    this.#terminal?.paste(harmless(text))
    this.#terminal?.focus()
  }

  #onpaste = (event: ClipboardEvent) => {
    event.preventDefault()
    event.stopPropagation()
    this.#paste(event.clipboardData?.getData('text/plain') ?? '')
  }

  async #run() {
    const { signal } = this.#life
    const { createEmulator } = await import('./emulator')
    if (signal.aborted) return
    const { terminal, dispose } = createEmulator(this.element, (url, hidden) => attempt(() => followLink(this.tabs.sandbox, url, hidden)))
    signal.addEventListener('abort', dispose)
    this.#terminal = terminal
    terminal.attachCustomKeyEventHandler((event) => !shortcut(event, this))
    terminal.onSelectionChange(() => (this.hasSelection = terminal.hasSelection()))
    this.focus()

    let announce: (id: string) => void
    const known = new Promise<string>((resolve) => (announce = resolve))
    const type = ordered(async (input) => call('writeTerminal', { id: await known, input }, { signal }))
    terminal.onData((text) => type(new TextEncoder().encode(text)))
    terminal.onBinary((text) => type(fromBinary(text)))
    const size = () => ({ rows: terminal.rows, cols: terminal.cols })
    let resized: Promise<unknown> = known
    terminal.onResize(() => {
      resized = resized.then(async () => call('resizeTerminal', { id: await known, size: size() }, { signal })).catch(() => {})
    })

    const print = paced((bytes, done) => terminal.write(bytes, done))
    await stream(
      'openTerminal',
      { name: this.tabs.sandbox, size: size() },
      (event) => {
        if (event.id) announce(event.id)
        if (event.exit === 0) this.tabs.close(this)
        else if (event.exit) this.exitCode = event.exit
        return event.output && print(event.output)
      },
      { signal },
    )
  }
}

/** One sandbox's terminals. */
export class Tabs {
  sessions: Session[] = $state.raw([])
  current: Session | undefined = $state.raw()

  constructor(readonly sandbox: string) {}

  add = () => {
    this.current = new Session(this, (this.sessions.at(-1)?.number ?? 0) + 1)
    this.sessions = [...this.sessions, this.current]
  }

  close(session: Session) {
    const index = this.sessions.indexOf(session)
    session.end()
    this.sessions = this.sessions.filter((other) => other !== session)
    if (this.current === session) this.current = this.sessions[Math.max(index - 1, 0)]
  }

  restart(session: Session) {
    this.close(session)
    this.add()
  }

  step(by: number) {
    if (this.current) this.current = this.sessions.at((this.sessions.indexOf(this.current) + by) % this.sessions.length)
  }
}

const all = new SvelteMap<string, Tabs>()

function forgetDeleted() {
  for (const [id, { sessions }] of all) {
    if (sandboxes.live.some((each) => each.id === id)) continue
    sessions.forEach((session) => session.end())
    all.delete(id)
  }
}

/** The terminals of the sandbox with this id. */
export function tabsOf(sandbox: string): Tabs {
  forgetDeleted()
  const tabs = all.get(sandbox) ?? new Tabs(sandbox)
  all.set(sandbox, tabs)
  return tabs
}
