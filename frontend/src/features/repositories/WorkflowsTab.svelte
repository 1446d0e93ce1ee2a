<script lang="ts">
  import FilePlus from '@lucide/svelte/icons/file-plus'
  import { call, type profile } from '../../bridge'
  import { Button, FaultView, openDialog, Resource, Section, Switch } from '../../ui'
  import { isOffered, setOffered, type Draft } from './draft'
  import NewFileDialog from './NewFileDialog.svelte'

  let { draft = $bindable() }: { draft: Draft } = $props()
  const list = new Resource((signal) => call('listWorkflows', {}, { signal }))

  function describe({ description, allow_secrets, allow_privilege, allow_network, opt_in }: profile.Choice) {
    const allowed = [allow_secrets && 'the env file', allow_privilege && 'privilege', allow_network && 'the network'].filter((grant) => typeof grant === 'string')
    const grants = allowed.length ? new Intl.ListFormat('en-GB').format(allowed) : 'no env file, privilege or network'
    return `${description} Allows ${grants}.${opt_in ? ' Opt-in.' : ''}`
  }

  const create = () => openDialog(NewFileDialog, { title: 'New workflow', folder: 'workflows', suggestion: 'my-workflow.toml', oncreated: list.reload })
</script>

<svelte:window onfocus={list.reload} />

<Section title="Workflows on offer" description="A workflow decides what a sandbox is given and how its work is finished.">
  {#snippet actions()}
    <Button small icon={FilePlus} onclick={create}>New workflow</Button>
  {/snippet}
  <FaultView fault={list.fault} onretry={list.reload} />
  {#if list.value}
    <ul class="card">
      {#each list.value.workflows as workflow (workflow.name)}
        <li>
          {#if workflow.problem}
            <FaultView fault={workflow.problem} tone="warning" />
          {:else}
            <Switch
              label={workflow.name}
              hint={describe(workflow)}
              bind:checked={() => isOffered(draft, workflow), (offered) => setOffered(draft, workflow, Boolean(offered))}
            />
          {/if}
        </li>
      {/each}
    </ul>
  {/if}
</Section>
