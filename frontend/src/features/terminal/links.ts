import { native } from '../../bridge'
import { confirm } from '../../ui'
import { openPort } from '../ports/forwards.svelte'

// URL has normalised the host: it writes [::ffff:127.0.0.1] as [::ffff:7f00:1].
const ownHost = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::(1?|ffff:(7f\w\w:\w+|0:0))\])\.?$/

/** Opens a link that a sandbox printed. Its localhost is the sandbox, and never this machine. */
export async function followLink(sandbox: string, link: string, hidden: boolean) {
  const url = new URL(link)
  const question = { title: 'Open this link?', text: 'The sandbox hid this address behind other text.', details: [url.href], action: 'Open' }
  if (hidden && !(await confirm(question))) return
  if (!ownHost.test(url.hostname)) return native.openURL(url.href)
  await openPort(sandbox, Number(url.port || (url.protocol === 'https:' ? 443 : 80)), url)
}
