<script lang="ts">
  let { added, removed }: { added: number; removed: number } = $props()
</script>

<span class="counts small">
  {#if added}<span class="added">+{added.toLocaleString('en')}</span>{/if}
  {#if removed}<span class="removed">−{removed.toLocaleString('en')}</span>{/if}
</span>

<style>
  .counts {
    flex: none;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .added {
    color: var(--success);
  }
  .removed {
    color: var(--danger);
  }
</style>
