<script lang="ts">
  import { call, type work } from '../../bridge'
  import { Button, Callout, CommandLine, count, Dialog, FaultView, Select, Task, TextField } from '../../ui'
  import { visible } from '../../ui/visible'
  import { shortCommit } from '../sandboxes/pin'
  import type { Sandbox } from '../sandboxes/sandbox'
  import { lifetime } from './lifetime'

  let { sandbox, onchange, onclose }: { sandbox: Sandbox; onchange: () => void; onclose: () => void } = $props()
  const signal = lifetime()
  const depths = [
    { value: 0, label: 'Enough to merge' },
    { value: 100, label: '100 commits' },
    { value: 1000, label: '1,000 commits' },
    { value: -1, label: 'All' },
  ]
  let ref = $state('')
  let depth = $state(0)
  let pulled: work.Pulled | undefined = $state.raw()

  const pull = new Task(async () => {
    pulled = await call('pull', { name: sandbox.id, ref, depth }, { signal })
    onchange()
  })
</script>

<Dialog
  title="Pull into {sandbox.name}"
  description="Commits arrive in origin/*. The sandbox's files and branches stay as they are."
  {onclose}
  onsubmit={pulled ? onclose : pull.run}
>
  {#if pulled}
    <Callout tone="success" title="{visible(pulled.ref)} is {pulled.previous === pulled.commit ? 'still' : 'now'} at {shortCommit(pulled.commit)}">
      {pulled.unmerged ? `To take its ${count(pulled.unmerged, 'commit')}, run this in the sandbox.` : 'There is nothing to merge.'}
    </Callout>
    {#if pulled.unmerged}<CommandLine command={pulled.merge} />{/if}
    {#if pulled.missing_lfs}
      <Callout tone="warning" title="The content of {count(pulled.missing_lfs, 'LFS file')} could not be fetched">Pull again before you merge.</Callout>
    {/if}
  {:else}
    <TextField
      label="Branch, tag, pull request or commit"
      mono
      placeholder={sandbox.short_ref}
      bind:value={ref}
    />
    <Select label="History" options={depths} bind:value={depth} />
    <FaultView fault={pull.fault} />
  {/if}
  {#snippet footer()}
    {#if !pulled}<Button onclick={onclose}>Cancel</Button>{/if}
    <Button type="submit" variant="primary" busy={pull.busy}>{pulled ? 'Done' : 'Pull'}</Button>
  {/snippet}
</Dialog>
