<script lang="ts">
  import { call } from '../../bridge'
  import { Button, FaultView, Resource, Section, Task, toast } from '../../ui'

  const approvals = new Resource((signal) => call('listApprovals', {}, { signal }))
  const revoke = new Task(async (source: string) => {
    await call('revokeApprovals', { source })
    toast('Revoked. Sandboxes that exist keep what they were granted.')
    await approvals.reload()
  })
</script>

<Section title="Dev container approvals" description="What each repository's branches and tags may have from this machine without asking.">
  <FaultView fault={revoke.fault ?? approvals.fault} onretry={approvals.reload} />
  {#if approvals.value}
    <ul class="card" aria-label="Approvals">
      {#each approvals.value as { repository, url, requests } (url)}
        <li class="stack">
          <p class="row">
            <strong class="grow truncate" title={repository}>{repository}</strong>
            <Button small disabled={revoke.busy} aria-label="Revoke {repository}" onclick={() => revoke.run(url)}>Revoke</Button>
          </p>
          {#each requests as request, index (index)}<p class="mono muted wrap">{request}</p>{/each}
        </li>
      {:else}
        <li class="muted">Nothing is approved. A dev container asks when it needs something.</li>
      {/each}
    </ul>
  {/if}
</Section>

<style>
  .stack { gap: 4px; }
  strong { font-weight: 600; }
</style>
