<script lang="ts">
  import { call, native, type transfer } from '../../bridge'
  import { Button, Callout, count, Dialog, FaultView, formatBytes, Switch, Task, TextField, toast } from '../../ui'
  import { visible } from '../../ui/visible'
  import type { Sandbox } from '../sandboxes/sandbox'

  let { sandbox, inward, onclose }: { sandbox: Sandbox; inward: boolean; onclose: () => void } = $props()

  let hostPath = $state('')
  let sandboxPath = $state('')
  let withGit = $state(false)
  let missing = $state(false)
  let partial: transfer.Report | undefined = $state.raw()

  const life = new AbortController()
  $effect(() => () => life.abort())

  const summary = (report: transfer.Report) => `Copied ${count(report.files, 'file')} (${formatBytes(report.bytes)}) to ${report.path}`

  const copy = new Task(async () => {
    partial = undefined
    const [host, inside] = [hostPath.trim(), sandboxPath.trim()]
    // A relative path would start at whichever folder Pinbox was started in.
    missing = !/^([/\\~]|[a-z]:)/i.test(host)
    if (missing) return
    const report = inward
      ? await call('copyIn', { name: sandbox.id, from: host, to: inside }, { signal: life.signal })
      : await call('copyOut', { name: sandbox.id, from: inside, to: host, with_git: withGit }, { signal: life.signal })
    if (report.skipped.length > 0) return (partial = report)
    toast(summary(report))
    onclose()
  })

  const choose = new Task(async (kind: 'file' | 'folder') => {
    hostPath = (await native.choose({ kind, title: inward ? `Copy into ${sandbox.name}` : 'Copy to' })) || hostPath
  })
</script>

{#snippet host(label: string)}
  <TextField {label} mono placeholder={inward ? '~/notes.txt' : '~/Downloads'} error={missing ? 'Give a full path.' : undefined} bind:value={hostPath} />
  {#if native.desktop}
    <div class="row">
      {#if inward}<Button small onclick={() => choose.run('file')}>Choose a file…</Button>{/if}
      <Button small onclick={() => choose.run('folder')}>Choose a folder…</Button>
    </div>
  {/if}
{/snippet}

{#snippet inside(label: string)}
  <TextField {label} mono placeholder="/workspace" hint="A relative path starts at /workspace." bind:value={sandboxPath} />
{/snippet}

<Dialog title="Copy {inward ? 'into' : 'out of'} {sandbox.name}" description="Files of the same name are replaced." {onclose} onsubmit={copy.run}>
  {#if inward}
    {@render host('File or folder on this machine')}
    {@render inside('Destination in the sandbox')}
  {:else}
    {@render inside('File or folder in the sandbox')}
    {@render host('Destination on this machine')}
    <Switch label="Include .git" hint="Git on this machine would run the sandbox's hooks." bind:checked={withGit} />
  {/if}
  <FaultView fault={copy.fault ?? choose.fault} />
  {#if partial}
    <Callout tone="warning" title="{summary(partial)}, and left out:">
      <ul class="small">
        {#each partial.skipped as line, index (index)}<li>{visible(line)}</li>{/each}
      </ul>
    </Callout>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>{partial ? 'Done' : 'Cancel'}</Button>
    <Button variant="primary" type="submit" busy={copy.busy}>Copy</Button>
  {/snippet}
</Dialog>
