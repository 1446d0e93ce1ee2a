import type { Component } from 'svelte'
import type { Icon } from '../../ui'

interface Screen {
  id: string
  title: string
  icon: Icon
  keys?: string
  component: Component
}

/** The screens at the foot of the sidebar. Each also gets a command with its id. */
export const screens: Screen[] = [
]
