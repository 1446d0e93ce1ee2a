import { call, type api } from '../../bridge'
import { Task } from '../../ui'

/** What the last check of gh, git and Docker found. */
class Diagnosis {
  checks: api.Check[] = $state.raw([])
  readonly failing = $derived(this.checks.filter((check) => check.failure))
  readonly checking = new Task(async () => {
    this.checks = (await call('doctor', { quick: true })).checks
  })

  /** Someone who comes back to the window may have installed or started what was missing. */
  checkIfFailing = () => {
    if (this.failing.length || this.checking.fault) void this.checking.run()
  }
}

export const diagnosis = new Diagnosis()
