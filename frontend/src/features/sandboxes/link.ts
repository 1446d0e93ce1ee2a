import { call, native } from '../../bridge'
import { toast } from '../../ui'
import type { Sandbox } from './sandbox'

/** A local clone means nothing on another machine. */
export const hasLink = (sandbox: Sandbox) => sandbox.repo.host !== ''

export async function copyLink(sandbox: Sandbox) {
  const { link } = await call('sandboxLink', { name: sandbox.id })
  await native.copy(link)
  toast('Copied a link to this commit')
}
