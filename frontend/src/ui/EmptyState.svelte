<script lang="ts">
  import type { Snippet } from 'svelte'
  import CommandLine from './CommandLine.svelte'
  import type { Icon } from './types'

  interface Props {
    icon?: Icon
    title: string
    text?: string
    /** Does the same from a terminal. */
    command?: string
    /** The buttons for the next step. */
    children?: Snippet
  }

  let { icon: Glyph, title, text, command, children }: Props = $props()
</script>

<div class="empty">
  {#if Glyph}<span class="icon"><Glyph size={22} strokeWidth={1.75} /></span>{/if}
  <h2 class="wrap">{title}</h2>
  {#if text}<p class="muted wrap">{text}</p>{/if}
  {#if children}<div class="row">{@render children()}</div>{/if}
  {#if command}<div class="row"><CommandLine {command} /></div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 4px;
    padding: 24px;
    text-align: center;
  }
  .icon {
    display: flex;
    margin-bottom: 8px;
    padding: 12px;
    border-radius: 12px;
    background: var(--bg-hover);
    color: var(--text-muted);
  }
  p { max-width: 400px; text-wrap: balance; }
  .row { max-width: 100%; margin-top: 12px; }
</style>
