<script lang="ts">
  import { call } from '../../bridge'
  import { Button, FaultView, Resource, runCommand, Screen } from '../../ui'
  import Approvals from '../approvals/Approvals.svelte'
  import Cache from './Cache.svelte'
  import Preferences from './Preferences.svelte'

  const settings = new Resource((signal) => call('getSettings', {}, { signal }))
</script>

<Screen title="Settings">
  {#snippet actions()}<Button onclick={() => runCommand('setup')}>Check set-up</Button>{/snippet}
  <FaultView fault={settings.fault} onretry={settings.reload} />
  {#if settings.value}
    <Preferences bind:settings={settings.value} />
    <Cache limit={settings.value.cache_limit_bytes} />
    <Approvals />
  {/if}
</Screen>
