import { pressed } from './keys'
import { attempt, overlayOpen } from './overlays.svelte'
import type { Icon } from './types'

/** Something that the user can do from the palette, a native menu or the keyboard. */
export interface Command {
  id: string
  title: string
  icon?: Icon
  keys?: string
  menu?: 'File' | 'View' | 'Sandbox' | 'Help'
  /** Begins a new group in its menu. */
  divided?: boolean
  enabled?: () => boolean
  /** What it throws is shown as a toast. */
  run: () => unknown
}

let table: Command[] = $state.raw([])

export function setCommands(commands: Command[]) {
  table = commands
}

export const isEnabled = (command: Command) => command.enabled?.() ?? true

export const enabledCommands = () => table.filter(isEnabled)

export const findCommand = (id: string) => table.find((command) => command.id === id)

export function runCommand(id: string) {
  const command = findCommand(id)
  if (command && isEnabled(command)) void attempt(command.run)
}

/** Runs the command whose keys event presses, unless a dialog, a menu or a field took them. */
export function runShortcut(event: KeyboardEvent) {
  if (event.defaultPrevented || overlayOpen()) return
  const command = table.find((each) => each.keys && pressed(event, each.keys) && isEnabled(each))
  if (!command) return
  event.preventDefault()
  void attempt(command.run)
}
