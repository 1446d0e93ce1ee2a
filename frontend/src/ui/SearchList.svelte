<!-- A search field over a long list. The focus stays in the field while the arrow keys move in the list. -->
<script lang="ts" generics="Item">
  import Search from '@lucide/svelte/icons/search'
  import type { Snippet } from 'svelte'
  import Listbox from './Listbox.svelte'
  import Spinner from './Spinner.svelte'

  interface Props {
    label: string
    listLabel: string
    placeholder: string
    query: string
    items: readonly Item[]
    /** Identifies an item, so that the active one stays active while others arrive. */
    key: (item: Item) => string
    rowHeight?: number
    loading?: boolean
    onpick: (item: Item) => unknown
    row: Snippet<[Item]>
    empty: Snippet
    /** Shown between the field and the list. */
    children?: Snippet
  }

  let { label, listLabel, placeholder, query = $bindable(), items, key, rowHeight = 34, loading, onpick, row, empty, children }: Props = $props()
  const id = $props.id()
  let list: Listbox<Item> | undefined = $state()
  let activeKey: string | undefined = $state()
  const active = $derived(activeKey === undefined ? 0 : Math.max(0, items.findIndex((item) => key(item) === activeKey)))

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter') event.preventDefault()
    list?.onkeydown(event)
  }
</script>

<div class="search row muted">
  <Search size={16} />
  <input
    class="grow"
    role="combobox"
    aria-label={label}
    aria-autocomplete="list"
    aria-expanded={items.length > 0}
    aria-controls={items.length ? id : undefined}
    aria-activedescendant={items.length ? `${id}-${active}` : undefined}
    autocomplete="off"
    autocapitalize="off"
    spellcheck="false"
    maxlength="2000"
    data-autofocus
    {placeholder}
    bind:value={query}
    oninput={() => (activeKey = undefined)}
    {onkeydown}
    {@attach (input) => void queueMicrotask(() => input.focus())}
  />
  {#if loading}<Spinner label="Loading" />{/if}
</div>
{@render children?.()}
<div class="results">
  {#if items.length}
    <Listbox
      bind:this={list}
      bind:active={() => active, (index) => (activeKey = key(items[index] as Item))}
      {id}
      label={listLabel}
      {items}
      {rowHeight}
      {onpick}
      children={row}
    />
  {:else}
    {@render empty()}
  {/if}
</div>

<style>
  .search { flex: none; padding: 0 16px; border-bottom: 1px solid var(--border); }
  input { height: 44px; padding: 0; border: 0; outline: none; background: none; color: var(--text); font-size: 14px; text-overflow: ellipsis; }
  .results { display: flex; flex: 1; flex-direction: column; min-height: 0; padding-top: 8px; }
</style>
