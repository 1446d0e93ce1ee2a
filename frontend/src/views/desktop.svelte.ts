import { native, type Intent } from '../bridge'
import { openCreateSheet } from '../features/create/open'
import { attempt, firstPaint, isEnabled, overlayOpen, runCommand, showSandbox } from '../ui'
import { commands } from './tables/commands'

function follow(intent: Intent) {
  if (intent.kind === 'link') void openCreateSheet({ link: intent.link })
  else if (intent.kind === 'show') showSandbox(intent.sandbox)
  else if (!overlayOpen()) runCommand(intent.id)
}

/** Keeps the native menus in step with the commands, and follows the menus, the tray and links. */
export function connectDesktop() {
  const menu = $derived(
    JSON.stringify(commands.flatMap((command) => (command.menu ? { id: command.id, label: command.title, menu: command.menu, shortcut: command.keys, divided: command.divided, enabled: isEnabled(command) } : []))),
  )
  // Compared as text, so that the menus are built again only when an item changes.
  $effect(() => {
    const items = JSON.parse(menu)
    void firstPaint.then(() => attempt(() => native.setMenu(items)))
  })
  $effect(() => native.onIntent(follow))
}
