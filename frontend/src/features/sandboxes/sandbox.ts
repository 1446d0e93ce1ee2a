import type { Component } from 'svelte'
import type { box } from '../../bridge'
import type { Command } from '../../ui'

export type Sandbox = box.Sandbox

/** Something shown for a sandbox. It is mounted afresh for each one, and `sandbox` stays current. */
export interface SandboxPart {
  component: Component<{ sandbox: Sandbox }>
  when?: (sandbox: Sandbox) => boolean
}

export interface SandboxTab extends SandboxPart {
  id: string
  label: string
}

/** A command on the selected sandbox. */
export interface SandboxCommand extends Pick<Command, 'id' | 'title' | 'icon' | 'keys'> {
  when?: (sandbox: Sandbox) => boolean
  run: (sandbox: Sandbox) => unknown
  danger?: boolean
}

/** Whether the sandbox has a workspace to use. It may be stopped. */
export const isReady = (sandbox: Sandbox) => sandbox.phase === 'ready'
