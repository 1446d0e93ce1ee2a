import type { Component } from 'svelte'

/** An icon from @lucide/svelte/icons. Glyph.svelte draws it, and knows only these props. */
export type Icon = Component<{ size?: number; strokeWidth?: number }>

export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger'

export interface MenuItem {
  label: string
  icon?: Icon
  keys?: string
  danger?: boolean
  disabled?: boolean
  /** Draws a line above the item. */
  divided?: boolean
  run: () => unknown
}
