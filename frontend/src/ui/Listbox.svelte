<!-- A long list with one active row, moved by the arrow keys here or in a field that calls onkeydown. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte'
  import VirtualList from './VirtualList.svelte'

  interface Props {
    /** Row n has the id `${id}-${n}`, for a field's aria-activedescendant. */
    id: string
    label: string
    items: readonly Item[]
    rowHeight: number
    active: number
    /** Called on a click or Enter. */
    onpick?: (item: Item) => unknown
    children: Snippet<[Item]>
  }

  const pageRows = 8
  let { id, label, items, rowHeight, active = $bindable(), onpick, children: content }: Props = $props()

  export function onkeydown(event: KeyboardEvent) {
    if (event.isComposing || event.altKey) return
    const moves: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: pageRows, PageUp: -pageRows }
    if (!(event.target instanceof HTMLInputElement)) Object.assign(moves, { Home: -Infinity, End: Infinity })
    const move = moves[event.key]
    if (move) active = Math.max(0, Math.min(items.length - 1, active + move))
    else if (event.key === 'Enter') pick(Math.max(active, 0))
    else return
    event.preventDefault()
  }

  function pick(index: number) {
    const item = items[index]
    if (item === undefined) return
    active = index
    onpick?.(item)
  }
</script>

<VirtualList
  {id}
  role="listbox"
  tabindex={0}
  aria-label={label}
  aria-activedescendant={items[active] === undefined ? undefined : `${id}-${active}`}
  {items}
  {rowHeight}
  reveal={active}
  {onkeydown}
>
  {#snippet children(item, index)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the list has the keys) -->
    <div
      id="{id}-{index}"
      class="row"
      role="option"
      aria-selected={index === active}
      aria-posinset={index + 1}
      aria-setsize={items.length}
      onclick={() => pick(index)}
    >
      {@render content(item)}
    </div>
  {/snippet}
</VirtualList>

<style>
  div {
    height: calc(100% - 2px);
    margin: 0 8px;
    padding: 0 8px;
    border-radius: var(--radius);
    cursor: default;
    -webkit-user-select: none;
    user-select: none;
  }
  div:hover { background: var(--bg-hover); }
  div[aria-selected='true'] { background: var(--bg-selected); }
  :global([role='listbox']) { border-radius: var(--radius-large); }
  :global([role='listbox']:has([aria-selected='true'])) { outline: none; }
  :global([role='listbox']:focus-visible) div[aria-selected='true'] { box-shadow: inset 0 0 0 2px var(--accent-text); }
</style>
