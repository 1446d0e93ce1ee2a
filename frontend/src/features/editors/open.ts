import { call, toFault } from '../../bridge'
import { confirm, Lazy, openDialog, toast } from '../../ui'
import type { Sandbox } from '../sandboxes/sandbox'

const SSHDialog = new Lazy(() => import('./SSHDialog.svelte'))

export const openSSH = (sandbox: Sandbox) => openDialog(SSHDialog, { sandbox })

/** Opens a sandbox in an editor, or in the preferred one, and asks whatever Go wants asked first. */
export async function openInEditor(sandbox: Sandbox, editor = '', confirmed = false): Promise<void> {
  try {
    const { title } = await call('openEditor', { name: sandbox.id, editor, confirmed })
    toast(`Opening ${sandbox.name} in ${title}`)
  } catch (thrown) {
    const { code, message, remedy } = toFault(thrown)
    const text = `${message} ${remedy}`
    if (code === 'editor_unconfirmed') {
      if (await confirm({ title: 'Open it in an editor?', text, action: 'Open anyway', danger: true })) await openInEditor(sandbox, editor, true)
    } else if (code === 'ssh_not_installed') {
      if (!(await confirm({ title: 'Set up SSH?', text, action: 'Add and open' }))) return
      await call('setSSHConfig', { installed: true })
      await openInEditor(sandbox, editor, confirmed)
    } else {
      throw thrown
    }
  }
}
