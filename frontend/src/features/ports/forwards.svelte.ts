import { SvelteMap } from 'svelte/reactivity'
import { native, stream, type api } from '../../bridge'

/** A port that is forwarded for as long as the window is open and the sandbox runs. */
export class Forward {
  served: api.Forwarded | undefined = $state.raw()
  readonly ready: Promise<api.Forwarded>
  #life = new AbortController()

  constructor(
    readonly sandbox: string,
    readonly port: number,
  ) {
    this.ready = new Promise((resolve, reject) => {
      const onserved = (served: api.Forwarded) => resolve((this.served = served))
      stream('forwardPorts', { name: sandbox, ports: [{ port }] }, onserved, { signal: this.#life.signal })
        .catch(reject)
        .finally(() => forwards.delete(key(sandbox, port)))
    })
  }

  stop = () => this.#life.abort()
}

const forwards = new SvelteMap<string, Forward>()
const key = (sandbox: string, port: number) => `${sandbox}:${port}`

export const forwardsOf = (sandbox: string) => [...forwards.values()].filter((each) => each.sandbox === sandbox)

export function forwardPort(sandbox: string, port: number): Promise<api.Forwarded> {
  const forward = forwards.get(key(sandbox, port)) ?? new Forward(sandbox, port)
  forwards.set(key(sandbox, port), forward)
  return forward.ready
}

/** Forwards a port and opens it in the browser, at the path of page if there is one. */
export async function openPort(sandbox: string, port: number, page?: URL) {
  const { url, local } = await forwardPort(sandbox, port)
  await native.openURL(page ? `${page.protocol}//localhost:${local}${page.pathname}${page.search}${page.hash}` : url)
}
