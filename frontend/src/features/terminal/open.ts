import { showSandbox } from '../../ui'
import type { Sandbox } from '../sandboxes/sandbox'
import { tabsOf } from './session.svelte'

/** Shows a sandbox's terminal, with a shell that is running. */
export function openTerminal(sandbox: Sandbox) {
  const tabs = tabsOf(sandbox.id)
  if (!tabs.current) tabs.add()
  else if (tabs.current.fault || tabs.current.exitCode) tabs.restart(tabs.current)
  showSandbox(sandbox.id, 'terminal')
  tabs.current?.focus()
}
