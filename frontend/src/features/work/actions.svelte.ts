import Download from '@lucide/svelte/icons/download'
import FileOutput from '@lucide/svelte/icons/file-output'
import Upload from '@lucide/svelte/icons/upload'
import { Lazy, openDialog } from '../../ui'
import { isReady, type Sandbox, type SandboxCommand } from '../sandboxes/sandbox'

const ExportDialog = new Lazy(() => import('./ExportDialog.svelte'))
const PullDialog = new Lazy(() => import('./PullDialog.svelte'))
const PushDialog = new Lazy(() => import('./PushDialog.svelte'))

/** Counts pushes and pulls, so that what shows a sandbox's git state can look again. */
export const transfers = $state({ done: 0 })

/** A sandbox of a clone on this machine has nowhere to push to. */
export const hasHost = (sandbox: Sandbox) => isReady(sandbox) && sandbox.repo.host !== ''

const onchange = () => transfers.done++

export const openPush = (sandbox: Sandbox) => openDialog(PushDialog, { sandbox, onchange })
export const openPull = (sandbox: Sandbox) => openDialog(PullDialog, { sandbox, onchange })
export const openExport = (sandbox: Sandbox) => openDialog(ExportDialog, { sandbox })

export const workCommands: SandboxCommand[] = [
  { id: 'push', title: 'Push…', icon: Upload, divided: true, keys: 'Mod+P', when: hasHost, run: openPush },
  { id: 'pull', title: 'Pull…', icon: Download, when: isReady, run: openPull },
  { id: 'export', title: 'Export…', icon: FileOutput, when: isReady, run: openExport },
]
