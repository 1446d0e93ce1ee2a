<!-- Lines that name unsaved work. -->
<script lang="ts">
  import { visible } from '../../ui/visible'

  let { label, lines }: { label: string; lines: string[] } = $props()
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
<pre class="mono small muted" role="group" aria-label={label} tabindex="0">{lines.map(visible).join('\n')}</pre>

<style>
  pre {
    flex: none;
    max-height: 88px;
    margin: 0;
    overflow: auto;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
