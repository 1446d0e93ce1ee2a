<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2'
  import { call } from '../../bridge'
  import { Button, confirm, EmptyState, FaultView, Screen, Task } from '../../ui'
  import DeletedRow from './DeletedRow.svelte'
  import { sandboxes } from './list.svelte'

  const empty = new Task(async () => {
    const agreed = await confirm({
      title: 'Remove these for good?',
      text: 'Their unsaved work cannot be brought back. Cached checkouts and images that no sandbox uses go too.',
      details: sandboxes.deleted.map(({ name }) => name),
      action: 'Remove for good',
      danger: true,
    })
    if (agreed) await call('pruneCache', { all: true })
  })
</script>

<Screen title="Recently deleted" description="Sandboxes that were deleted with unsaved work.">
  {#snippet actions()}
    {#if sandboxes.deleted.length}<Button busy={empty.busy} onclick={() => empty.run()}>Remove all…</Button>{/if}
  {/snippet}
  <FaultView fault={empty.fault} />
  {#if sandboxes.deleted.length}
    <ul class="card">
      {#each sandboxes.deleted as sandbox (sandbox.id)}<DeletedRow {sandbox} />{/each}
    </ul>
  {:else}
    <EmptyState icon={Trash} title="Nothing to restore" text="A sandbox that you delete with unsaved work stays here for 7 days." />
  {/if}
</Screen>
