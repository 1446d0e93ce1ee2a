<!-- What stands in for a file's lines when there are none to show. -->
<script lang="ts">
  import type { work } from '../../bridge'
  import { Button, count, FaultView, formatBytes, Spinner } from '../../ui'
  import type { Diff } from './diff.svelte'

  let { file, diff }: { file: work.File; diff: Diff } = $props()
  const size = $derived(
    file.status === 'modified' ? `${formatBytes(file.old_size)} → ${formatBytes(file.size)}` : formatBytes(file.size || file.old_size),
  )

  $effect(() => {
    if (file.content === 'pending' && !diff.load.busy && !diff.load.fault) void diff.load.run(file)
  })
</script>

<div class="body row muted">
  {#if diff.load.fault && (file.content === 'pending' || file.content === 'long')}
    <div class="grow"><FaultView fault={diff.load.fault} onretry={() => diff.load.run(file)} /></div>
  {:else if file.content === 'pending'}
    <Spinner /> Loading…
  {:else if file.content === 'long'}
    <Button small busy={diff.load.busy} onclick={() => diff.load.run(file)}>Show {count(file.added + file.removed, 'changed line')}</Button>
  {:else if file.content === 'binary'}
    Binary file, {size}
  {:else if file.content === 'huge'}
    Too large to show, {size}
  {:else if file.status === 'added' || file.status === 'deleted'}
    Empty file
  {:else}
    The content is unchanged
  {/if}
</div>

<style>
  .body {
    min-height: 52px;
    padding: 8px 12px 8px 32px;
  }
</style>
