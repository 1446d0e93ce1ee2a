<!-- The frame that the two pickers share, so that the sheet keeps its size between them. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  let { children, footer }: { children: Snippet; footer: Snippet } = $props()
</script>

<div class="picker">{@render children()}</div>
<div class="footer row">{@render footer()}</div>

<style>
  .picker { display: flex; flex-direction: column; height: 420px; min-height: 0; }
  .footer { flex: none; height: 44px; padding: 0 8px 0 16px; border-top: 1px solid var(--border); }
</style>
