<script lang="ts">
  import { Listbox, search, showSandbox, TextField } from '../../ui'
  import { sandboxes } from './list.svelte'
  import { shortCommit, shortRepo } from './pin'
  import { statusOf } from './status'
  import StatusIcon from './StatusIcon.svelte'

  /** A shorter list is seen at a glance. */
  const filterFrom = 8
  let query = $state('')
  const shown = $derived(search(sandboxes.live, query, (each) => `${each.commit} ${each.status} ${each.short_ref} ${each.repository}/${each.name}`))
  const active = $derived(shown.findIndex((sandbox) => sandbox === sandboxes.selected))
  let list: { onkeydown: (event: KeyboardEvent) => void } | undefined = $state()

  function select(index: number) {
    const sandbox = shown[index]
    if (sandbox) showSandbox(sandbox.id)
  }
</script>

{#if sandboxes.live.length >= filterFrom || query}
  <div class="filter">
    <TextField label="Filter sandboxes" hideLabel type="search" placeholder="Filter" bind:value={query} onkeydown={(event) => list?.onkeydown(event)} />
  </div>
{/if}
{#if shown.length}
  <Listbox bind:this={list} id="sandboxes" label="Sandboxes" items={shown} rowHeight={52} bind:active={() => active, select}>
    {#snippet children(sandbox)}
      <StatusIcon {sandbox} />
      <div class="grow">
        <div class="row">
          <span class="name grow truncate" title={sandbox.name}>{sandbox.name}</span>
          <span class="word small muted">{statusOf(sandbox).word}</span>
        </div>
        <div class="row small muted">
          <span class="grow truncate" title={sandbox.repository}>{sandbox.repo.host ? sandbox.repo.path : shortRepo(sandbox.repo)}</span>
          <code>{shortCommit(sandbox.commit)}</code>
        </div>
      </div>
    {/snippet}
  </Listbox>
{:else if sandboxes.loaded}
  <p class="muted">{query ? 'No sandbox matches.' : 'None yet.'}</p>
{/if}

<style>
  .filter { padding: 0 8px 8px; }
  .name { font-weight: 500; }
  .word, code { flex: none; font-size: 11px; }
  p { padding: 0 16px; }
</style>
