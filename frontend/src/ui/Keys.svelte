<script lang="ts">
  import { formatKeys } from './keys'

  let { keys }: { keys?: string } = $props()
</script>

{#if keys}<kbd aria-hidden="true">{formatKeys(keys)}</kbd>{/if}

<style>
  kbd {
    flex: none;
    min-width: 16px;
    padding: 0 4px;
    border-radius: var(--radius-small);
    box-shadow: inset 0 0 0 1px color-mix(in srgb, currentColor 22%, transparent);
    font: 11px / 16px var(--font);
    text-align: center;
  }
</style>
