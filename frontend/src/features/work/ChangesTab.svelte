<script lang="ts">
  import Download from '@lucide/svelte/icons/download'
  import FileDiff from '@lucide/svelte/icons/file-diff'
  import FileOutput from '@lucide/svelte/icons/file-output'
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import Upload from '@lucide/svelte/icons/upload'
  import { untrack } from 'svelte'
  import { Button, Callout, count, EmptyState, FaultView, IconButton, Segmented, Spinner, VirtualList } from '../../ui'
  import { visible } from '../../ui/visible'
  import { shortCommit } from '../sandboxes/pin'
  import type { Sandbox } from '../sandboxes/sandbox'
  import { hasHost, openExport, openPull, openPush, transfers } from './actions.svelte'
  import Commits from './Commits.svelte'
  import { Diff } from './diff.svelte'
  import DiffView from './DiffView.svelte'
  import FileName from './FileName.svelte'
  import LineCounts from './LineCounts.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const id = $derived(sandbox.id)
  const pullNumber = $derived(/^refs\/pull\/(\d+)\//.exec(sandbox.ref)?.[1])
  let ofPullRequest = $state(untrack(() => pullNumber !== undefined))
  let showCommits = $state(false)
  let current = $state('')
  let view: DiffView | undefined = $state()

  const diff = new Diff(() => ({ name: id, pull_request: ofPullRequest, paths: [] }))
  const changes = $derived(diff.changes.value)
  const refresh = () => ofPullRequest || diff.changes.loading || diff.changes.reload()

  $effect(() => {
    if (transfers.done) untrack(refresh)
  })
</script>

<svelte:window onfocus={refresh} />

<div class="bar row">
  {#if pullNumber}
    <Segmented label="Changes of" options={[{ value: true, label: `Pull request #${pullNumber}` }, { value: false, label: 'Sandbox' }]} bind:value={ofPullRequest} />
  {/if}
  {#if changes?.file_count}
    <span title="Compared with {changes.base}">{count(changes.file_count, 'file')}</span>
    <LineCounts added={changes.added} removed={changes.removed} />
  {/if}
  {#if changes?.commit_count}
    <Button small variant="ghost" aria-expanded={showCommits} onclick={() => (showCommits = !showCommits)}>
      {count(changes.commit_count, 'commit')}
    </Button>
  {/if}
  <span class="actions row">
    <IconButton small icon={RefreshCw} label="Refresh" busy={diff.changes.loading && !!changes} onclick={diff.changes.reload} />
    <IconButton small icon={Download} label="Pull…" onclick={() => openPull(sandbox)} />
    <IconButton small icon={FileOutput} label="Export…" onclick={() => openExport(sandbox)} />
    {#if hasHost(sandbox)}<Button small icon={Upload} onclick={() => openPush(sandbox)}>Push…</Button>{/if}
  </span>
</div>

{#if changes?.commit_count && (showCommits || !changes.file_count)}
  <div class="strip"><Commits commits={changes.commits} total={changes.commit_count} /></div>
{/if}
{#if diff.changes.fault}
  <div class="strip"><FaultView fault={diff.changes.fault} onretry={diff.changes.reload} /></div>
{/if}
{#if changes?.nested?.length}
  <div class="strip"><Callout>Repositories of their own are not compared: {visible(changes.nested.slice(0, 5).join(', '))}</Callout></div>
{/if}
{#if changes && changes.file_count > changes.files.length}
  <div class="strip"><Callout>The first {count(changes.files.length, 'file')} are shown. <code>pinbox diff</code> prints them all.</Callout></div>
{/if}

{#if changes?.file_count}
  <div class="panes">
    <nav aria-label="Changed files">
      <VirtualList items={diff.files} rowHeight={28} reveal={diff.files.findIndex((file) => file.path === current)}>
        {#snippet children(file)}
          <button type="button" class="file row" aria-current={file.path === current} onclick={() => view?.reveal(file)}>
            <FileName {file} nameFirst />
          </button>
        {/snippet}
      </VirtualList>
    </nav>
    <DiffView bind:this={view} {diff} onfile={(path) => (current = path)} />
  </div>
{:else if changes}
  <EmptyState
    icon={FileDiff}
    title="No changes"
    text="The files are as in {shortCommit(changes.base)}. Commits, edits and new files show here."
    command="pinbox diff {sandbox.name}"
  />
{:else if !diff.changes.fault}
  <div class="waiting row muted" role="status"><Spinner /> Comparing…</div>
{/if}

<style>
  .bar,
  .strip {
    flex: none;
    padding: 8px var(--gutter);
    border-bottom: 1px solid var(--border);
  }
  .bar {
    flex-wrap: wrap;
    column-gap: 6px;
    white-space: nowrap;
  }
  .actions {
    gap: 4px;
    margin-left: auto;
  }
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
    overflow: hidden;
    container-type: inline-size;
  }
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(180px, 24%, 280px);
    padding: 4px;
    border-right: 1px solid var(--border);
  }
  @container (max-width: 680px) {
    nav {
      display: none;
    }
  }
  .file {
    border-radius: var(--radius-small);
    width: 100%;
    height: 100%;
    padding: 0 8px;
    text-align: start;
    outline-offset: -2px;
  }
  .file:hover {
    background: var(--bg-hover);
  }
  .file[aria-current='true'] {
    background: var(--bg-selected);
  }
  .waiting {
    margin: auto;
  }
</style>
