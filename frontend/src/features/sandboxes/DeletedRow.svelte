<script lang="ts">
  import { call } from '../../bridge'
  import { Button, FaultView, formatRelative, formatTime, showSandbox, Task, TextField } from '../../ui'
  import { sandboxes } from './list.svelte'
  import { shortCommit } from './pin'
  import type { Sandbox } from './sandbox'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const taken = $derived(sandboxes.live.some(({ name }) => name === sandbox.name))
  let newName = $derived(`${sandbox.name}-restored`)

  const restore = new Task(async () => {
    const { id } = await call('restoreSandbox', { name: sandbox.id, new_name: taken ? newName.trim() : '' })
    showSandbox(id, 'overview')
  })
</script>

<li class="stack">
  <div class="row">
    <div class="grow">
      <h2 class="truncate" title={sandbox.name}>{sandbox.name}</h2>
      <p class="small muted truncate">{sandbox.repository} · {sandbox.short_ref} → <code>{shortCommit(sandbox.commit)}</code></p>
    </div>
    {#if sandbox.keep_until}
      <span class="until small muted" title={formatTime(sandbox.keep_until)}>Goes {formatRelative(sandbox.keep_until)}</span>
    {/if}
    <Button busy={restore.busy} aria-label="Restore {sandbox.name}" onclick={() => restore.run()}>Restore</Button>
  </div>
  {#if taken}<TextField label="Restore as" hint="Another sandbox has its name now." bind:value={newName} />{/if}
  <FaultView fault={restore.fault} />
</li>

<style>
  li { padding: 12px; }
  h2 { font-size: inherit; font-weight: 500; }
  .until { flex: none; }
</style>
