<script lang="ts">
  import { call } from '../../bridge'
  import { Badge, Button, count, FaultView, formatBytes, formatRelative, Resource, Section, Task, toast } from '../../ui'
  import { visible } from '../../ui/visible'
  import { shortCommit } from '../sandboxes/pin'

  const shownAtFirst = 20
  let { limit }: { limit: number } = $props()
  let shown = $state(shownAtFirst)
  const cache = new Resource((signal) => call('listCache', {}, { signal }))

  const prune = new Task(async () => {
    const { checkouts, images, bytes } = await call('pruneCache', {})
    toast(checkouts + images ? `Removed ${count(checkouts, 'checkout')} (${formatBytes(bytes)}) and ${count(images, 'image')}` : 'Nothing to remove')
    await cache.reload()
  })
</script>

<Section title="Cache" description="It makes the next sandbox fast. Prune removes what no sandbox uses.">
  {#snippet actions()}<Button busy={prune.busy} onclick={() => prune.run()}>Prune</Button>{/snippet}
  <FaultView fault={prune.fault ?? cache.fault} onretry={prune.fault ? prune.run : cache.reload} />
  {#if cache.value}
    {const { bytes, entries } = $derived(cache.value)}
    <ul class="card" aria-label="Cache">
      <li class="use stack">
        <p class="row">
          <span class="grow"><strong>{formatBytes(bytes)}</strong> <span class="muted">of {formatBytes(limit)}</span></span>
          <span class="muted">{count(entries.length, 'checkout')}</span>
        </p>
        <div class="bar" aria-hidden="true"><div style:width={bytes ? `clamp(4px, ${(100 * bytes) / limit}%, 100%)` : 0}></div></div>
      </li>
      {#each entries.slice(0, shown) as entry, index (index)}
        <li class="row">
          <span class="truncate" title="{entry.repository} · {visible(entry.ref)}">{entry.repository} <span class="muted">· {visible(entry.ref)}</span></span>
          <code class="muted">{shortCommit(entry.commit)}</code>
          <span class="grow"></span>
          {#if entry.sandboxes}<Badge>In use</Badge>{:else}<span class="when small muted">{formatRelative(entry.last_used)}</span>{/if}
          <span class="size">{formatBytes(entry.bytes)}</span>
        </li>
      {/each}
      {#if entries.length > shown}
        <li><Button small variant="ghost" onclick={() => (shown = Infinity)}>Show all {entries.length}</Button></li>
      {/if}
    </ul>
  {/if}
</Section>

<style>
  .use { gap: 8px; padding: 12px; }
  .bar { height: 4px; overflow: hidden; border-radius: 2px; background: var(--bg-selected); }
  .bar div { height: 100%; background: var(--accent); }
  .when, code { flex: none; }
  .size { flex: none; width: 56px; font-variant-numeric: tabular-nums; text-align: right; }
</style>
