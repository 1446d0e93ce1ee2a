import Ban from '@lucide/svelte/icons/ban'
import Box from '@lucide/svelte/icons/box'
import Code from '@lucide/svelte/icons/code'
import Copy from '@lucide/svelte/icons/copy'
import FolderInput from '@lucide/svelte/icons/folder-input'
import FolderOutput from '@lucide/svelte/icons/folder-output'
import GitFork from '@lucide/svelte/icons/git-fork'
import Hammer from '@lucide/svelte/icons/hammer'
import KeyRound from '@lucide/svelte/icons/key-round'
import Link from '@lucide/svelte/icons/link'
import ListRestart from '@lucide/svelte/icons/list-restart'
import PanelTop from '@lucide/svelte/icons/panel-top'
import Play from '@lucide/svelte/icons/play'
import Plus from '@lucide/svelte/icons/plus'
import RotateCw from '@lucide/svelte/icons/rotate-cw'
import Search from '@lucide/svelte/icons/search'
import Square from '@lucide/svelte/icons/square'
import SquareTerminal from '@lucide/svelte/icons/square-terminal'
import Trash from '@lucide/svelte/icons/trash-2'
import { openCreateSheet } from '../../features/create/open'
import { openInEditor, openSSH } from '../../features/editors/open'
import { cancel, copySource, retry, runSetup, start, stop } from '../../features/sandboxes/actions.svelte'
import { copyLink, hasLink } from '../../features/sandboxes/link'
import { sandboxes } from '../../features/sandboxes/list.svelte'
import { isBuilding, isReady, isUnfinished, type SandboxCommand } from '../../features/sandboxes/sandbox'
import { openTerminal } from '../../features/terminal/open'
import { workCommands } from '../../features/work/actions.svelte'
import { Lazy, openDialog, showSandbox, showScreen, type Command } from '../../ui'
import { tabs } from './detail'
import { screens } from './screens'

const CopyDialog = new Lazy(() => import('../../features/files/CopyDialog.svelte'))
const DeleteDialog = new Lazy(() => import('../../features/sandboxes/DeleteDialog.svelte'))
const ForkDialog = new Lazy(() => import('../../features/sandboxes/ForkDialog.svelte'))
const Palette = new Lazy(() => import('../../features/palette/Palette.svelte'))
const RebuildDialog = new Lazy(() => import('../../features/sandboxes/RebuildDialog.svelte'))

/** Commands on the selected sandbox. They also fill its menu, in this order. */
export const sandboxCommands: SandboxCommand[] = [
  { id: 'terminal', title: 'Open terminal', icon: SquareTerminal, keys: 'Mod+T', when: isReady, run: openTerminal },
  { id: 'editor', title: 'Open in editor', icon: Code, keys: 'Mod+E', when: isReady, run: (sandbox) => openInEditor(sandbox) },
  { id: 'ssh', title: 'Connect with SSH…', icon: KeyRound, when: isReady, run: openSSH },
  { id: 'copy-in', title: 'Copy files in…', icon: FolderInput, when: isReady, run: (sandbox) => openDialog(CopyDialog, { sandbox, inward: true }) },
  { id: 'copy-out', title: 'Copy files out…', icon: FolderOutput, when: isReady, run: (sandbox) => openDialog(CopyDialog, { sandbox, inward: false }) },
  { id: 'copy-source', title: 'Copy repository and commit', icon: Copy, run: copySource },
  { id: 'copy-link', title: 'Copy link', icon: Link, when: hasLink, run: copyLink },

  ...workCommands,
  { id: 'start', title: 'Start', icon: Play, divided: true, when: ({ status }) => status === 'stopped', run: start },
  { id: 'stop', title: 'Stop', icon: Square, divided: true, when: ({ status }) => status === 'running', run: stop },
  { id: 'retry', title: 'Retry', icon: RotateCw, when: isUnfinished, run: retry },
  { id: 'cancel', title: 'Cancel', icon: Ban, when: isBuilding, run: cancel },
  { id: 'fork', title: 'Fork…', icon: GitFork, when: isReady, run: (sandbox) => openDialog(ForkDialog, { sandbox }) },
  { id: 'rebuild', title: 'Rebuild…', icon: Hammer, when: isReady, run: (sandbox) => openDialog(RebuildDialog, { sandbox }) },
  { id: 'run-setup', title: 'Run set-up again', icon: ListRestart, when: (each) => isReady(each) && !!each.setup.stage && each.setup.state !== 'running', run: runSetup },
  { id: 'delete', title: 'Delete…', icon: Trash, danger: true, divided: true, run: (sandbox) => openDialog(DeleteDialog, { sandbox }) },
]

/** The first of these that applies is the sandbox's primary action. */
export const primaryCommands = ['cancel', 'retry', 'start', 'terminal']

function onSelected({ when, run, ...command }: SandboxCommand, menu: Command['menu']): Command {
  return {
    ...command,
    menu,
    enabled: () => sandboxes.selected !== undefined && (when?.(sandboxes.selected) ?? true),
    run: () => sandboxes.selected && run(sandboxes.selected),
  }
}

function openPalette() {
  const places = () => sandboxes.live.map(({ id, name }) => ({ id, title: `Go to ${name}`, icon: Box, run: () => showSandbox(id) }))
  return openDialog(Palette, { places })
}

/** The one table behind the palette, the native menus, the shortcuts and their hints. */
export const commands: Command[] = [
  { id: 'new', title: 'New sandbox…', icon: Plus, keys: 'Mod+N', menu: 'File', run: () => openCreateSheet() },
  { id: 'palette', title: 'All commands…', icon: Search, keys: 'Mod+K', menu: 'View', run: openPalette },
  ...sandboxCommands.map((command) => onSelected(command, 'Sandbox')),
  ...tabs.map(({ id, label, when }, index) =>
    onSelected({ id: `tab-${id}`, title: `Show ${label}`, icon: PanelTop, keys: `Mod+${index + 1}`, when, run: (sandbox) => showSandbox(sandbox.id, id) }, 'View'),
  ),
  ...screens.map(({ id, title, icon, keys }): Command => ({ id, title, icon, keys, menu: 'View', run: () => showScreen(id) })),
]
