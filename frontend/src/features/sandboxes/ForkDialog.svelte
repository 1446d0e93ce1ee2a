<script lang="ts">
  import { call } from '../../bridge'
  import { Button, Dialog, FaultView, requestID, showSandbox, Task, TextField } from '../../ui'
  import type { Sandbox } from './sandbox'

  let { sandbox, onclose }: { sandbox: Sandbox; onclose: () => void } = $props()
  const request_id = requestID()
  let name = $state('')

  const fork = new Task(async () => {
    const made = await call('forkSandbox', { name: sandbox.id, new_name: name.trim(), request_id })
    showSandbox(made.id, 'overview')
    onclose()
  })
</script>

<Dialog
  title="Fork {sandbox.name}"
  description="Makes an independent copy, with its uncommitted work and installed dependencies."
  {onclose}
  onsubmit={fork.run}
>
  <TextField label="Name" placeholder="{sandbox.name}-fork" bind:value={name} />
  <FaultView fault={fork.fault} />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={fork.busy}>Fork</Button>
  {/snippet}
</Dialog>
