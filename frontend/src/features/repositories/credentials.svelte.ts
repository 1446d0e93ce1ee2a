import { call, type box } from '../../bridge'
import { toProblem, type Problem } from '../../ui'

export interface Row extends Required<box.HostCredential> {
  error?: string
}

/** The rows of the credential editor. Those of a stored profile are saved as they change. */
export class Credentials {
  rows: Row[] = $state([])
  fault: Problem | undefined = $state.raw()
  saved = $state(false)

  #store?: (rows: box.HostCredential[]) => Promise<unknown>
  #stored: string
  /** Calls run side by side in the backend, so an earlier save could otherwise land last. */
  #queue: Promise<unknown> = Promise.resolve()

  constructor(stored: box.HostCredential[], store?: (rows: box.HostCredential[]) => Promise<unknown>) {
    this.rows = stored.map(({ host, secret, user = '' }) => ({ host, secret, user }))
    this.#stored = JSON.stringify(this.rows)
    this.#store = store
  }

  add = () => this.rows.push({ host: '', secret: '', user: '' })

  remove(row: Row) {
    this.rows.splice(this.rows.indexOf(row), 1)
    return this.settle()
  }

  /** Checks the rows and saves the complete ones, to which it resolves. */
  settle = () => {
    const settled = this.#queue.then(async () => {
      const complete = await this.#check()
      this.fault = undefined
      try {
        await this.#save(complete)
      } catch (thrown) {
        this.fault = toProblem(thrown)
      }
      return complete
    })
    this.#queue = settled
    return settled
  }

  async #check() {
    const complete: box.HostCredential[] = []
    for (const row of [...this.rows]) {
      const host = await checkHost(row)
      if (!host || !row.secret) continue
      if (complete.some((other) => other.host === host)) row.error = `${host} already has a row.`
      else complete.push({ host, secret: row.secret, user: row.user })
    }
    return complete
  }

  async #save(complete: box.HostCredential[]) {
    if (!this.#store || JSON.stringify(complete) === this.#stored) return
    this.saved = false
    await this.#store(complete)
    this.#stored = JSON.stringify(complete)
    this.saved = true
  }
}

/** Asks the backend, which has the only rule for hosts. */
async function checkHost(row: Row) {
  const typed = row.host
  try {
    const host = typed.trim() && (await call('checkHost', { host: typed })).host
    if (row.host === typed) row.host = host
    row.error = undefined
    return host
  } catch (thrown) {
    row.error = describe(toProblem(thrown))
    return ''
  }
}

export const describe = ({ message, remedy }: Problem) => [message, remedy].filter(Boolean).join(' ')
