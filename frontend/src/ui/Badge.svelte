<script lang="ts">
  import type { Snippet } from 'svelte'
  import type { Icon, Tone } from './types'

  let { tone = 'neutral', icon: Glyph, title, children }: { tone?: Tone; icon?: Icon; title?: string; children: Snippet } = $props()
</script>

<span class="badge tone-{tone}" {title}>
  {#if Glyph}<Glyph size={12} />{/if}
  <span class="truncate">{@render children()}</span>
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    max-width: 160px;
    padding: 0 8px;
    border-radius: 10px;
    background: var(--tone-soft);
    color: var(--tone);
    font: 500 11px / 20px var(--font);
  }
</style>
