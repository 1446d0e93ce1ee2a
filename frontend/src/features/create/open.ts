import type { Link } from '../../bridge'
import { closeDialogs, openDialog } from '../../ui'
import CreateSheet from './CreateSheet.svelte'

/** Opens the one create sheet, in the place of any that is open. */
export function openCreateSheet(start: { source?: string; link?: Link } = {}) {
  closeDialogs(CreateSheet)
  return openDialog(CreateSheet, start)
}
