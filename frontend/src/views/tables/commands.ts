import Search from '@lucide/svelte/icons/search'
import Palette from '../../features/palette/Palette.svelte'
import type { SandboxCommand } from '../../features/sandboxes/sandbox'
import { openDialog, showScreen, type Command } from '../../ui'
import { screens } from './screens'

/** Commands on the selected sandbox. They also fill its menu, in this order. */
export const sandboxCommands: SandboxCommand[] = [
]

/** The one table behind the palette, the native menus, the shortcuts and their hints. */
export const commands: Command[] = [
  { id: 'palette', title: 'All commands…', icon: Search, keys: 'Mod+K', menu: 'View', run: () => openDialog(Palette, {}) },
  ...screens.map(({ id, title, icon, keys }): Command => ({ id, title, icon, keys, menu: 'View', run: () => showScreen(id) })),
]
