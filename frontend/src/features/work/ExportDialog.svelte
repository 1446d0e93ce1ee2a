<script lang="ts">
  import { call, native, type work } from '../../bridge'
  import { Button, Callout, CommandLine, Dialog, FaultView, Select, Task } from '../../ui'
  import type { Sandbox } from '../sandboxes/sandbox'
  import Findings from './Findings.svelte'
  import { lifetime } from './lifetime'

  let { sandbox, onclose }: { sandbox: Sandbox; onclose: () => void } = $props()
  const signal = lifetime()
  const formats: { value: work.Format; label: string }[] = [
    { value: 'bundle', label: 'Git bundle' },
    { value: 'patch', label: 'Patch' },
  ]
  const hints = {
    bundle: 'Every branch, stash and commit, with uncommitted work as one more commit.',
    patch: 'One difference from the pinned commit, with the files of submodules.',
  }
  let format: work.Format = $state('bundle')
  let written: work.Export | undefined = $state.raw()

  const save = new Task(async () => {
    const path = native.desktop ? await native.choose({ kind: 'save', title: 'Export', name: `${sandbox.name}.${format}` }) : undefined
    // The system's dialog has already asked about replacing a file.
    if (path !== '') written = await call('exportWork', { name: sandbox.id, format, path, overwrite: !!path }, { signal })
  })
</script>

<Dialog title="Export {sandbox.name}" description="Uncommitted work is included." width={520} {onclose} onsubmit={written ? onclose : save.run}>
  {#if written}
    <Callout tone="success" title="Saved">{written.path}</Callout>
    {#if written.left_out.length}
      <Callout tone="warning" title="Not in the {written.format}"><Findings label="Left out" lines={written.left_out} /></Callout>
    {/if}
    <p>To use it, run in a clone that has the pinned commit:</p>
    {#each written.apply as command (command)}<CommandLine {command} />{/each}
  {:else}
    <Select label="Format" options={formats} hint={hints[format]} bind:value={format} />
    <FaultView fault={save.fault} />
  {/if}
  {#snippet footer()}
    {#if !written}<Button onclick={onclose}>Cancel</Button>{/if}
    <Button type="submit" variant="primary" data-autofocus busy={save.busy}>{written ? 'Done' : 'Export'}</Button>
  {/snippet}
</Dialog>
