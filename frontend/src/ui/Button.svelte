<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements'
  import Keys from './Keys.svelte'
  import Spinner from './Spinner.svelte'
  import type { Icon } from './types'

  interface Props extends HTMLButtonAttributes {
    variant?: 'default' | 'primary' | 'ghost' | 'danger'
    small?: boolean
    icon?: Icon
    /** A busy button ignores clicks but keeps the focus. */
    busy?: boolean
    /** Shown as a hint. */
    keys?: string
  }

  let { variant = 'default', small, icon: Glyph, busy, keys, children, onclick, ...rest }: Props = $props()
</script>

<button
  type="button"
  {...rest}
  class={[variant, { small, square: !children }]}
  aria-busy={busy}
  onclick={(event) => (busy ? event.preventDefault() : onclick?.(event))}
>
  {#if busy}<Spinner />{:else if Glyph}<Glyph size={children || small ? 14 : 16} />{/if}
  {#if children}<span class="truncate">{@render children()}</span>{/if}
  <Keys {keys} />
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    max-width: 100%;
    height: var(--control-height);
    padding: 0 12px;
    border: 1px solid transparent;
    border-radius: var(--radius);
    font-weight: 500;
    transition: background-color 0.1s;
  }
  button:disabled { opacity: 0.5; }
  .small { height: 24px; padding: 0 8px; }
  .square { width: var(--control-height); padding: 0; }
  .square.small { width: 24px; }

  .default {
    border-color: var(--border-strong);
    background-color: var(--bg-control);
    box-shadow: var(--shadow-control);
    color: var(--text);
  }
  .primary { background-color: var(--accent); color: var(--on-accent); box-shadow: var(--shadow-control); }
  .primary:hover:enabled { background-color: var(--accent-hover); }
  .danger { background-color: var(--danger-fill); color: var(--on-accent); }
  .ghost { color: var(--text-muted); }
  .ghost:hover:enabled { color: var(--text); }
  button:not(.primary):hover:enabled,
  button[aria-expanded='true'] { background-image: linear-gradient(var(--bg-hover) 0 0); }
  button:active:enabled { filter: brightness(0.95); }
</style>
