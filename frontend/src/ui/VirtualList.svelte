<!-- Renders only the rows in view. It fills a flex column, and all rows have one height. -->
<script lang="ts" generics="Item">
  import { elementScroll, observeElementOffset, observeElementRect, Virtualizer, type VirtualItem } from '@tanstack/virtual-core'
  import { onMount, type Snippet } from 'svelte'
  import type { HTMLAttributes } from 'svelte/elements'

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
    items: readonly Item[]
    rowHeight: number
    /** The index of a row to keep in view. */
    reveal?: number
    children: Snippet<[Item, number]>
  }

  let { items, rowHeight, reveal = -1, children, ...rest }: Props = $props()
  let viewport: HTMLDivElement
  let rows: VirtualItem[] = $state.raw([])

  const virtualizer = new Virtualizer<HTMLDivElement, Element>({
    count: 0,
    overscan: 4,
    estimateSize: () => rowHeight,
    getScrollElement: () => viewport,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: (changed) => (rows = changed.getVirtualItems()),
  })

  onMount(() => virtualizer._didMount())

  $effect(() => {
    virtualizer.setOptions({ ...virtualizer.options, count: items.length })
    virtualizer._willUpdate()
    rows = virtualizer.getVirtualItems()
  })

  $effect(() => {
    if (reveal < 0) return
    const top = reveal * rowHeight
    viewport.scrollTop = Math.min(top, Math.max(viewport.scrollTop, top + rowHeight - viewport.clientHeight))
  })
</script>

<div {...rest} class="viewport" bind:this={viewport}>
  <div class="rows" style:height="{items.length * rowHeight}px">
    {#each rows as { index, start } (index)}
      {#if index < items.length}
        <div class="slot" style:top="{start}px" style:height="{rowHeight}px">{@render children(items[index] as Item, index)}</div>
      {/if}
    {/each}
  </div>
</div>

<style>
  .viewport { flex: 1; min-height: 0; overflow: auto; outline-offset: -2px; }
  .rows { position: relative; }
  .slot { position: absolute; left: 0; right: 0; }
</style>
