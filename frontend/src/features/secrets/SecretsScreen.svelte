<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash-2'
  import { call, type api } from '../../bridge'
  import { Button, confirm, EmptyState, FaultView, formatRelative, IconButton, openDialog, Resource, Screen, Task, toast } from '../../ui'
  import SecretDialog from './SecretDialog.svelte'

  const secrets = new Resource((signal) => call('listSecrets', {}, { signal }))

  function edit(replacing?: string) {
    const onsaved = (name: string) => {
      toast(`Saved ${name}`)
      return secrets.reload()
    }
    return openDialog(SecretDialog, { replacing, taken: secrets.value?.map(({ name }) => name), onsaved })
  }

  const remove = new Task(async ({ name, used_by }: api.SecretInfo) => {
    const text = used_by.length
      ? 'These repositories use it. What they fetch with it will be missing until it is set again.'
      : 'No repository uses it. Its value cannot be brought back.'
    if (!(await confirm({ title: `Remove ${name}?`, text, details: used_by, action: 'Remove', danger: true }))) return
    await call('removeSecret', { name })
    await secrets.reload()
  })
</script>

<svelte:window onfocus={secrets.reload} />

<Screen title="Secrets" description="Tokens for other git hosts. No sandbox gets them." flush={secrets.value?.length === 0}>
  {#snippet actions()}
    {#if secrets.value?.length}<Button variant="primary" icon={Plus} onclick={() => edit()}>New secret</Button>{/if}
  {/snippet}
  <FaultView fault={secrets.fault} onretry={secrets.reload} />
  <FaultView fault={remove.fault} />
  {#if secrets.value?.length}
    <ul class="card" aria-label="Secrets">
      {#each secrets.value as secret (secret.name)}
        <li class="row">
          <div class="grow">
            <div class="truncate" title={secret.name}>{secret.name}</div>
            <p class="small muted wrap">
              {secret.used_by.length ? `Used by ${secret.used_by.join(', ')}` : 'Not used'} · set {formatRelative(secret.updated)}
            </p>
          </div>
          <IconButton icon={Pencil} label="Replace {secret.name}" onclick={() => edit(secret.name)} />
          <IconButton icon={Trash} label="Remove {secret.name}" onclick={() => remove.run(secret)} />
        </li>
      {/each}
    </ul>
  {:else if secrets.value}
    <EmptyState
      icon={KeyRound}
      title="No secrets yet"
      text="Add a token for a host or an organisation that your gh sign-in does not reach, then choose it in a repository's credentials."
      command="pinbox secret set NAME"
    >
      <Button variant="primary" icon={Plus} onclick={() => edit()}>New secret</Button>
    </EmptyState>
  {/if}
</Screen>
