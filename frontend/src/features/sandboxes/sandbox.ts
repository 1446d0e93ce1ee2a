import type { api, box } from '../../bridge'
import type { Command, Lazy } from '../../ui'

export type Sandbox = api.Sandbox

/** Something shown for a sandbox. It is mounted afresh for each one, and `sandbox` stays current. */
export interface SandboxPart {
  view: Lazy<{ sandbox: Sandbox }>
  when?: (sandbox: Sandbox) => boolean
}

export interface SandboxTab extends Partial<SandboxPart> {
  id: string
  label: string
}

/** A command on the selected sandbox. */
export interface SandboxCommand extends Pick<Command, 'id' | 'title' | 'icon' | 'keys'> {
  when?: (sandbox: Sandbox) => boolean
  run: (sandbox: Sandbox) => unknown
  danger?: boolean
  /** Begins a new group in the sandbox's menu. */
  divided?: boolean
}

/** Whether the sandbox has a workspace to use. It may be stopped. */
export const isReady = (sandbox: Sandbox) => sandbox.status === 'running' || sandbox.status === 'stopped'

export const isRunning = (sandbox: Sandbox) => sandbox.status === 'running'

/** Whether its steps are under way. */
export const isBuilding = (sandbox: Sandbox) => sandbox.status === 'creating' || sandbox.status === 'rebuilding'

/** Whether its creation ended early, and can be tried again. */
export const isUnfinished = (sandbox: Sandbox) => sandbox.status === 'failed' || sandbox.status === 'interrupted'

/** The rows of a table that apply to a sandbox. */
export const applying = <Row extends Pick<SandboxPart, 'when'>>(rows: Row[], sandbox: Sandbox) => rows.filter((row) => row.when?.(sandbox) ?? true)

/** The milliseconds in which any step ran. Steps overlap, and a retry leaves a gap. */
export function timeTaken(steps: box.Step[]): number {
  let total = 0
  let countedUntil = 0
  for (const { start, millis } of steps.map((step) => ({ ...step, start: Date.parse(step.started) })).sort((a, b) => a.start - b.start)) {
    total += Math.max(0, start + millis - Math.max(start, countedUntil))
    countedUntil = Math.max(countedUntil, start + millis)
  }
  return total
}

/** Whether a warning is about submodules or LFS files that the checkout lacks. */
export const isMissingPart = ({ code }: Sandbox['warnings'][number]) => ['submodule_missing', 'submodule_refused', 'lfs_missing'].includes(code)
