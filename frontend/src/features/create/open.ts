import type { Link } from '../../bridge'
import { closeDialogs, Lazy, openDialog } from '../../ui'

const CreateSheet = new Lazy(() => import('./CreateSheet.svelte'))

/** Opens the one create sheet, in the place of any that is open. */
export function openCreateSheet(start: { source?: string; link?: Link } = {}) {
  closeDialogs(CreateSheet)
  return openDialog(CreateSheet, start)
}
