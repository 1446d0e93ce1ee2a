<!-- Renders only the rows in view. It fills a flex column, and all rows have one height,
     which spares the first screen the virtualizer that a diff needs. -->
<script lang="ts" generics="Item">
  import type { Snippet } from 'svelte'
  import type { HTMLAttributes } from 'svelte/elements'
  import { on } from 'svelte/events'

  interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
    items: readonly Item[]
    rowHeight: number
    /** The index of a row to keep in view. */
    reveal?: number
    children: Snippet<[Item, number]>
  }

  /** Rows beyond each edge, for a scroll to show before the next are rendered. */
  const spare = 4
  let { items, rowHeight, reveal = -1, children, ...rest }: Props = $props()
  let viewport: HTMLDivElement
  let top = $state(0)
  let height = $state(0)

  const inView = $derived(Math.ceil(height / rowHeight) + 1)
  // A list that has just become shorter is still scrolled past its end.
  const first = $derived(Math.max(0, Math.min(Math.floor(top / rowHeight), items.length - inView) - spare))
  const end = $derived(Math.min(items.length, first + inView + 2 * spare))
  const rows = $derived(Array.from({ length: end - first }, (_, offset) => first + offset))

  $effect(() => {
    if (reveal < 0) return
    const start = reveal * rowHeight
    top = viewport.scrollTop = Math.min(start, Math.max(viewport.scrollTop, start + rowHeight - viewport.clientHeight))
  })
</script>

<div {...rest} class="viewport" bind:this={viewport} bind:clientHeight={height} {@attach (list) => on(list, 'scroll', () => (top = list.scrollTop))}>
  <div class="rows" style:height="{items.length * rowHeight}px">
    {#each rows as index (index)}
      {#if index < items.length}
        <div class="slot" style:top="{index * rowHeight}px" style:height="{rowHeight}px">{@render children(items[index] as Item, index)}</div>
      {/if}
    {/each}
  </div>
</div>

<style>
  .viewport { flex: 1; min-height: 0; overflow: auto; outline-offset: -2px; }
  .rows { position: relative; }
  .slot { position: absolute; left: 0; right: 0; }
</style>
