<!-- Every file's diff in one scrolling column. Only the rows in view exist; they are measured, because lines wrap. -->
<script lang="ts">
  import { elementScroll, observeElementOffset, observeElementRect, Virtualizer, type VirtualItem } from '@tanstack/virtual-core'
  import { onMount, tick, untrack } from 'svelte'
  import type { work } from '../../bridge'
  import { visible } from '../../ui/visible'
  import type { Diff } from './diff.svelte'
  import DiffLine from './DiffLine.svelte'
  import FileBody from './FileBody.svelte'
  import FileHeader from './FileHeader.svelte'
  import type { Row } from './rows'

  /** onfile is told which file is at the top. */
  let { diff, onfile }: { diff: Diff; onfile: (path: string) => void } = $props()

  const heights: Partial<Record<Row['kind'], number>> = { file: 36, body: 52, hunk: 28 }
  let viewport: HTMLDivElement
  let rows: Row[] = []
  let shown: (VirtualItem & { row: Row })[] = $state.raw([])
  let height = $state(0)
  let scrolled = $state(0)
  let viewportHeight = $state(0)
  /** Room below the end, so that the last file too can be brought to the top. */
  const slack = $derived(diff.files.length > 1 ? Math.max(viewportHeight - 88, 0) : 0)
  const top = $derived(shown.find((item) => item.end > scrolled + 1)?.row)

  const virtualizer = new Virtualizer<HTMLDivElement, HTMLElement>({
    count: 0,
    overscan: 20,
    estimateSize: (index) => heights[rows[index]?.kind ?? 'context'] ?? 20,
    getScrollElement: () => viewport,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => queueMicrotask(draw),
  })

  function draw() {
    shown = virtualizer.getVirtualItems().map((item) => ({ ...item, row: rows[item.index] as Row }))
    height = virtualizer.getTotalSize()
  }

  const startOf = (index: number) => virtualizer.measurementsCache[index]?.start ?? 0

  /** Takes new rows, and keeps what the user is reading where it is. */
  async function replace(next: Row[]) {
    const anchor = shown.find((item) => item.end > scrolled && item.row.kind !== 'body')
    rows = next
    virtualizer.setOptions({ ...virtualizer.options, count: next.length, getItemKey: (index) => next[index]?.key ?? index })
    virtualizer._willUpdate()
    draw()
    if (!anchor) return
    const same = next.findIndex((row) => row.key === anchor.key)
    const target = same < 0 ? startOf(headerOf(anchor.row.file)) : startOf(same) + scrolled - anchor.start
    await tick()
    viewport.scrollTop = target
  }

  const headerOf = (file: work.File) => rows.findIndex((row) => row.file.path === file.path)

  export function reveal(file: work.File) {
    viewport.scrollTop = startOf(headerOf(file))
  }

  onMount(() => virtualizer._didMount())
  $effect(() => {
    const next = diff.rows
    untrack(() => void replace(next))
  })
  $effect(() => {
    if (top) onfile(top.file.path)
  })
</script>

{#snippet header(file: work.File)}
  <FileHeader {file} collapsed={diff.collapsed.has(file.path)} ontoggle={() => diff.toggle(file.path)} />
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
<div
  class="viewport"
  role="region"
  aria-label="Diff"
  tabindex="0"
  bind:this={viewport}
  bind:clientHeight={viewportHeight}
  onscroll={() => (scrolled = viewport.scrollTop)}
>
  <div class="stuck">{#if top && top.kind !== 'file'}{@render header(top.file)}{/if}</div>
  <div class="rows" style:height="{height + slack}px" style:padding-top="{shown[0]?.start ?? 0}px">
    {#each shown as { index, row } (row.key)}
      <div data-index={index} {@attach virtualizer.measureElement}>
        {#if row.kind === 'added' || row.kind === 'removed' || row.kind === 'context'}
          <DiffLine line={row} />
        {:else if row.kind === 'hunk' || row.kind === 'remark'}
          <div class="{row.kind} truncate muted">{visible(row.text.trimEnd())}</div>
        {:else if row.kind === 'file'}
          {@render header(row.file)}
        {:else}
          <FileBody file={row.file} {diff} />
        {/if}
      </div>
    {/each}
  </div>
</div>

<style>
  .viewport {
    flex: 1;
    min-width: 0;
    margin-top: -1px;
    overflow: hidden auto;
    overflow-anchor: none;
    outline-offset: -2px;
  }
  .stuck {
    position: sticky;
    top: 0;
    z-index: 1;
    height: 0;
  }
  .rows {
    box-sizing: border-box;
  }
  .hunk,
  .remark {
    padding: 0 12px 0 15ch;
    font: var(--text-small) / 20px var(--font-mono);
  }
  .hunk {
    padding-block: 4px;
    background: color-mix(in srgb, var(--accent-soft) 50%, transparent);
  }
</style>
