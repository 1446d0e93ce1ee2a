<script lang="ts" generics="Item">
  import { FaultView } from '../../ui'
  import type { Paged } from './paged.svelte'

  /** what names the items, such as "repositories". */
  let { list, what }: { list: Paged<Item>; what: string } = $props()
  const partial = $derived(list.items.length > 0)
  const fault = $derived(
    list.fault && partial ? { ...list.fault, message: `Some ${what} are missing. ${list.fault.message}` } : list.fault,
  )
</script>

{#if fault || list.notice}
  <div class="stack">
    <FaultView {fault} tone={partial ? 'warning' : 'danger'} onretry={list.retry} />
    <FaultView fault={list.notice} tone="warning" />
  </div>
{/if}

<style>
  div { flex: none; gap: 8px; max-height: 60%; padding: 8px 8px 0; overflow: auto; }
</style>
