<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import { tick } from 'svelte'
  import { call } from '../../bridge'
  import { Button, FaultView, IconButton, Resource, Section, TextField } from '../../ui'
  import SecretPicker from '../secrets/SecretPicker.svelte'
  import type { Credentials } from './credentials.svelte'

  let { credentials, live }: { credentials: Credentials; live: boolean } = $props()
  const secrets = new Resource((signal) => call('listSecrets', {}, { signal }))
  let list: HTMLElement | undefined = $state()

  async function add() {
    credentials.add()
    await tick()
    list?.lastElementChild?.querySelector('input')?.focus()
  }
</script>

<Section
  title="Submodule credentials"
  description="A token for each host that your gh sign-in does not reach. {live ? 'Complete rows are saved as you go.' : ''}"
>
  {#snippet actions()}
    <span class="small muted" role="status">{credentials.saved ? 'Saved' : ''}</span>
    <Button small icon={Plus} onclick={add}>Add host</Button>
  {/snippet}
  {#if credentials.rows.length}
    <div class="columns small muted" aria-hidden="true"><span>Host</span><span>Secret</span><span>User name</span></div>
    <ul class="stack" bind:this={list}>
      {#each credentials.rows as row, index (row)}
        <li class="columns">
          <TextField label="Host {index + 1}" hideLabel placeholder="gitlab.com" error={row.error} bind:value={row.host} onchange={credentials.settle} />
          <SecretPicker label="Secret {index + 1}" {secrets} bind:value={row.secret} onchange={credentials.settle} />
          <TextField label="User name {index + 1}" hideLabel placeholder="x-access-token" bind:value={row.user} onchange={credentials.settle} />
          <IconButton icon={X} label="Remove credential {index + 1}" onclick={() => credentials.remove(row)} />
        </li>
      {/each}
    </ul>
  {/if}
  <FaultView fault={credentials.fault ?? secrets.fault} />
</Section>

<style>
  .columns { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 3fr) minmax(0, 2fr) var(--control-height); gap: 8px; align-items: start; }
  div.columns { margin-bottom: -8px; }
  ul { gap: 8px; }
</style>
