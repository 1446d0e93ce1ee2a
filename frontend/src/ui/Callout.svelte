<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import Info from '@lucide/svelte/icons/info'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Snippet } from 'svelte'
  import type { Icon, Tone } from './types'

  interface Props {
    tone?: Tone
    icon?: Icon
    title?: string
    children?: Snippet
    actions?: Snippet
  }

  const icons = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert }
  let { tone = 'neutral', icon, title, children, actions }: Props = $props()
  const Glyph = $derived(icon ?? icons[tone])
</script>

<div class="callout tone-{tone}" role={tone === 'danger' ? 'alert' : 'status'}>
  <span class="icon"><Glyph size={16} /></span>
  <div class="content">
    <div class="text wrap">
      {#if title}<strong>{title}</strong>{/if}
      {#if children}<div>{@render children()}</div>{/if}
    </div>
    {#if actions}<div class="row">{@render actions()}</div>{/if}
  </div>
</div>

<style>
  .callout {
    display: flex;
    flex: none;
    gap: 8px;
    padding: 8px 12px;
    border: 1px solid color-mix(in srgb, var(--tone) 18%, transparent);
    border-radius: 8px;
    background: var(--tone-soft);
    text-align: left;
  }
  .icon { display: flex; padding-top: 4px; color: var(--tone); }
  .content { display: flex; flex: 1; flex-wrap: wrap; align-items: flex-start; gap: 4px 12px; min-width: 0; }
  .text { flex: 1 1 300px; padding: 2px 0; }
  .row { flex-wrap: wrap; }
  .row:not(:has(*)) { display: none; }
  strong { font-weight: 500; }
</style>
