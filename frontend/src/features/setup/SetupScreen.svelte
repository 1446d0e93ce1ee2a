<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import { onMount } from 'svelte'
  import { Button, Callout, CommandLine, FaultView, runCommand, Screen } from '../../ui'
  import { diagnosis } from './diagnosis.svelte'

  const { checking } = diagnosis
  onMount(() => void checking.run())
</script>

<Screen title="Set-up" description="Pinbox uses your gh sign-in, git and a local Docker engine.">
  {#snippet actions()}
    <Button icon={RefreshCw} busy={checking.busy} onclick={() => checking.run()}>Check again</Button>
  {/snippet}
  <div class="stack">
    <FaultView fault={checking.fault} />
    {#if diagnosis.checks.length}
      <ul class="card" aria-label="Checks">
        {#each diagnosis.checks as { title, detail, failure }, index (index)}
          <li>
            <span class={['mark', { failure }]} role="img" aria-label={failure ? 'failed' : 'passed'}>
              {#if failure}<CircleAlert size={16} />{:else}<CircleCheck size={16} />{/if}
            </span>
            <h2>{title}</h2>
            <div class="grow stack wrap">
              {#if failure}
                <p>{failure.message} <span class="muted">{failure.remedy}</span></p>
                {#if failure.command}<CommandLine command={failure.command} />{/if}
              {:else}
                <p class="muted">{detail}</p>
              {/if}
            </div>
          </li>
        {/each}
      </ul>
      {#if diagnosis.failing.length}
        <p class="muted">Pinbox checks again when you come back to this window.</p>
      {:else}
        <Callout tone="success" title="Everything is ready.">
          {#snippet actions()}<Button small onclick={() => runCommand('new')}>New sandbox</Button>{/snippet}
        </Callout>
      {/if}
    {/if}
  </div>
</Screen>

<style>
  li { display: flex; gap: 8px; padding: 12px; }
  li .stack { gap: 8px; }
  h2 { flex: none; width: 96px; font-size: inherit; font-weight: 500; }
  .mark { display: flex; padding-top: 2px; color: var(--success); }
  .failure { color: var(--danger); }
</style>
