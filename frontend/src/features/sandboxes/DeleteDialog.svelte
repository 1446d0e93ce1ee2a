<script lang="ts">
  import { call, toFault } from '../../bridge'
  import { Button, Callout, Dialog, FaultView, Resource, showScreen, Spinner, Task, toast } from '../../ui'
  import { visible } from '../../ui/visible'
  import type { Sandbox } from './sandbox'

  let { sandbox, onclose }: { sandbox: Sandbox; onclose: () => void } = $props()
  const preview = new Resource((signal) => call('previewDelete', { name: sandbox.id }, { signal }))
  let unsaved = $derived(preview.value?.unsaved ?? [])
  const force = $derived(unsaved.length > 0 || preview.fault !== undefined)

  const remove = new Task(async () => {
    try {
      const { name, keep_until } = await call('deleteSandbox', { name: sandbox.id, force })
      toast(`Deleted ${name}`, keep_until ? { label: 'Recently deleted', run: () => showScreen('deleted') } : undefined)
      onclose()
    } catch (thrown) {
      // Work that appeared after the look is shown, and asked about afresh.
      const fault = toFault(thrown)
      if (fault.code !== 'unsaved_work') throw fault
      unsaved = fault.details
    }
  })
</script>

<Dialog title="Delete {sandbox.name}?" {onclose} onsubmit={remove.run}>
  {#if unsaved.length}
    <Callout tone="warning" title="This work is saved nowhere else">
      <ul aria-label="Unsaved work">
        {#each unsaved as line, index (index)}<li>{visible(line)}</li>{/each}
      </ul>
    </Callout>
    <p class="muted">Push or export it first. If you delete anyway, you can restore the sandbox for 7 days.</p>
  {:else if preview.fault}
    <FaultView fault={preview.fault} tone="warning" onretry={preview.reload} />
    <p class="muted">Pinbox could not look for unsaved work.</p>
  {:else if preview.loading}
    <p class="row muted"><Spinner />Looking for unsaved work…</p>
  {:else}
    <p class="muted">It has no unpushed commits, stashes, edits or untracked files. Its ignored files, its home folder and what you installed go for good.</p>
  {/if}
  <FaultView fault={remove.fault} />
  {#snippet footer()}
    <Button data-autofocus onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="danger" disabled={preview.loading} busy={remove.busy}>{force ? 'Delete anyway' : 'Delete'}</Button>
  {/snippet}
</Dialog>

<style>
  ul { max-height: 200px; padding-left: 16px; overflow: auto; list-style: disc; }
</style>
