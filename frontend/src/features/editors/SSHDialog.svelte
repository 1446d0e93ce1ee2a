<script lang="ts">
  import { call } from '../../bridge'
  import { Button, Callout, CommandLine, CopyButton, Dialog, FaultView, Resource, Task } from '../../ui'
  import type { Sandbox } from '../sandboxes/sandbox'

  let { sandbox, onclose }: { sandbox: Sandbox; onclose: () => void } = $props()
  const config = new Resource((signal) => call('getSSHConfig', {}, { signal }))
  const installed = $derived(config.value?.installed)
  const change = new Task(async (installed: boolean) => (config.value = await call('setSSHConfig', { installed })))
</script>

<Dialog title="Connect with SSH" description="ssh, scp, sftp and rsync reach a sandbox as NAME.pinbox. Your keys and agent stay outside." width={560} {onclose}>
  <FaultView fault={config.fault} onretry={config.reload} />
  {#if config.value && installed}
    <Callout tone="success" title="SSH is set up">Pinbox's hosts are in <code>{config.value.path}</code>.</Callout>
    <CommandLine command="ssh {sandbox.name}.pinbox" />
  {:else if config.value}
    <div class="row">
      <p class="grow wrap">These lines go at the top of <code>{config.value.path}</code>.</p>
      <CopyButton text={config.value.block} label="Copy the lines" />
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <pre tabindex="0">{config.value.block}</pre>
  {/if}
  <FaultView fault={change.fault} />
  {#snippet footer()}
    <Button onclick={onclose}>Close</Button>
    <Button variant={installed ? 'default' : 'primary'} disabled={!config.value} busy={change.busy} onclick={() => change.run(!installed)}>
      {installed ? 'Remove from SSH config' : 'Add to SSH config'}
    </Button>
  {/snippet}
</Dialog>

<style>
  pre {
    max-height: 200px;
    padding: 8px 12px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg-sunken);
  }
</style>
