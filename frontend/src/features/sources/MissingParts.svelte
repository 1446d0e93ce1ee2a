<!-- The submodules and LFS files that a sandbox lacks, and the way to fetch them. -->
<script lang="ts">
  import { call } from '../../bridge'
  import { attempt, Button, Callout, FaultView, openDialog, Section, Task, toast } from '../../ui'
  import ProfileDialog from '../repositories/ProfileDialog.svelte'
  import { isMissingPart, type Sandbox } from '../sandboxes/sandbox'

  const shownAtFirst = 3

  let { sandbox }: { sandbox: Sandbox } = $props()
  let showAll = $state(false)
  const missing = $derived(sandbox.warnings.filter(isMissingPart))
  const shown = $derived(showAll ? missing : missing.slice(0, shownAtFirst))

  const fetching = new Task(async () => {
    const { warnings } = await call('fetchMissing', { name: sandbox.id })
    toast(warnings.some(isMissingPart) ? 'Some parts are still missing' : 'Fetched all that was missing')
  })

  async function editCredentials() {
    const { host, path } = sandbox.repo
    const profiles = await call('listProfiles', {})
    const editing = profiles.find(({ repo }) => repo.host === host && repo.path.toLowerCase() === path.toLowerCase())
    await openDialog(ProfileDialog, { editing, gitURL: editing ? undefined : host ? `https://${host}/${path}` : path, onsaved: () => undefined })
  }
</script>

{#if missing.length}
  <Section title="Missing from the checkout" description="Fetching leaves your work as it is.">
    {#snippet actions()}
      {#if missing.some(({ command }) => command)}
        <Button small onclick={() => attempt(editCredentials)}>Credentials…</Button>
        <Button small busy={fetching.busy} onclick={() => fetching.run()}>Fetch missing</Button>
      {/if}
    {/snippet}
    <FaultView fault={fetching.fault} />
    {#each shown as { message, remedy = '' }, index (index)}
      <Callout tone="warning" title={message}>
        {#each remedy.split('`') as piece, position (position)}
          {#if position % 2}<code>{piece}</code>{:else}{piece}{/if}
        {/each}
      </Callout>
    {/each}
    {#if shown.length < missing.length}
      <div><Button small variant="ghost" onclick={() => (showAll = true)}>Show {missing.length - shown.length} more</Button></div>
    {/if}
  </Section>
{/if}
