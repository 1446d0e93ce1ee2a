<script lang="ts">
  import { call } from '../../bridge'
  import { Button, Callout, Dialog, FaultView, Resource, showSandbox, Spinner, Task } from '../../ui'
  import { visible } from '../../ui/visible'
  import type { Sandbox } from './sandbox'

  let { sandbox, onclose }: { sandbox: Sandbox; onclose: () => void } = $props()
  const preview = new Resource((signal) => call('previewRebuild', { name: sandbox.id }, { signal }))

  const rebuild = new Task(async () => {
    await call('rebuildSandbox', { name: sandbox.id })
    showSandbox(sandbox.id, 'overview')
    onclose()
  })
</script>

<Dialog
  title="Rebuild {sandbox.name}?"
  description="It gets a new container from its profile as that is now. The workspace and the home folder stay. Running programs end."
  {onclose}
  onsubmit={rebuild.run}
>
  {#if preview.value?.dropped.length}
    <Callout tone="warning" title="These changes are dropped">
      <ul class="mono" aria-label="Dropped changes">
        {#each preview.value.dropped as line, index (index)}<li>{visible(line)}</li>{/each}
      </ul>
    </Callout>
  {:else if preview.loading}
    <p class="row muted"><Spinner />Looking for what would be dropped…</p>
  {:else if preview.value}
    <p class="muted">Nothing was installed outside those two, so nothing is dropped.</p>
  {/if}
  <FaultView fault={preview.fault} onretry={preview.reload} />
  <FaultView fault={rebuild.fault} />
  {#snippet footer()}
    <Button data-autofocus onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" disabled={!preview.value} busy={rebuild.busy}>Rebuild</Button>
  {/snippet}
</Dialog>
