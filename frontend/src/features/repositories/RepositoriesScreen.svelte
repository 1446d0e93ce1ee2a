<script lang="ts">
  import Bot from '@lucide/svelte/icons/bot'
  import Box from '@lucide/svelte/icons/box'
  import FolderGit from '@lucide/svelte/icons/folder-git-2'
  import Pencil from '@lucide/svelte/icons/pencil'
  import Plus from '@lucide/svelte/icons/plus'
  import Trash from '@lucide/svelte/icons/trash'
  import { tick } from 'svelte'
  import { call, type profile } from '../../bridge'
  import { attempt, Badge, Button, confirm, EmptyState, FaultView, IconButton, Listbox, openDialog, overlayOpen, pressed, Resource, Screen, toast } from '../../ui'
  import { openCreateSheet } from '../create/open'
  import ProfileDialog from './ProfileDialog.svelte'
  import SetupDialog from './SetupDialog.svelte'

  const listId = 'repositories'
  const profiles = new Resource((signal) => call('listProfiles', {}, { signal }))
  const count = $derived(profiles.value?.length ?? 0)
  let wanted = $state(0)
  const active = $derived(Math.max(0, Math.min(wanted, count - 1)))
  const chosen = $derived(profiles.value?.[active])

  // The arrow keys work as soon as there is a list.
  $effect(() => {
    if (count > 0 && !overlayOpen()) void tick().then(() => document.getElementById(listId)?.focus())
  })

  async function edit(editing?: profile.Profile) {
    let savedId = editing?.id
    const onsaved = ({ id, name }: profile.Profile) => {
      savedId = id
      toast(`Saved ${name}`)
    }
    await openDialog(ProfileDialog, { editing, onsaved })
    // After Cancel too: credentials save as they change.
    await profiles.reload()
    if (savedId) wanted = profiles.value?.findIndex(({ id }) => id === savedId) ?? 0
  }

  async function setUp(repository: profile.Profile) {
    await openDialog(SetupDialog, { repository })
    await profiles.reload()
  }

  async function remove({ id, name }: profile.Profile) {
    const text = 'Pinbox forgets its profile. Its files, secrets and sandboxes stay.'
    if (!(await confirm({ title: `Remove ${name}?`, text, action: 'Remove', danger: true }))) return
    await call('removeProfile', { id })
    await profiles.reload()
  }

  function onkeydown(event: KeyboardEvent) {
    if (overlayOpen()) return
    if (pressed(event, 'N')) void edit()
    else if (chosen && (pressed(event, 'E') || (pressed(event, 'Enter') && document.activeElement?.id === listId))) void edit(chosen)
    else if (chosen && pressed(event, 'S')) void setUp(chosen)
    else return
    event.preventDefault()
  }
</script>

<svelte:window {onkeydown} onfocus={profiles.reload} />

{#snippet add()}
  <Button variant="primary" icon={Plus} keys="N" onclick={() => edit()}>Add repository</Button>
{/snippet}

<Screen title="Repositories" description="What each repository's sandboxes come up with." flush actions={chosen && add}>
  {#if profiles.fault}<div class="fault"><FaultView fault={profiles.fault} onretry={profiles.reload} /></div>{/if}
  {#if profiles.value && chosen}
    <div class="row bar" role="group" aria-label="Actions on {chosen.name}">
      <span class="grow truncate muted">{chosen.name}</span>
      <Button small icon={Box} onclick={() => openCreateSheet({ source: chosen.id })}>New sandbox</Button>
      <Button small icon={Pencil} keys="E" onclick={() => edit(chosen)}>Edit</Button>
      <Button small icon={Bot} keys="S" onclick={() => setUp(chosen)}>Set up agent</Button>
      <IconButton small icon={Trash} label="Remove" onclick={() => attempt(() => remove(chosen))} />
    </div>
    <!-- svelte-ignore a11y_no_static_element_interactions (Enter and E do the same) -->
    <div class="list" ondblclick={() => edit(chosen)}>
      <Listbox id={listId} label="Repositories" items={profiles.value} rowHeight={52} bind:active={() => active, (row) => (wanted = row)}>
        {#snippet children(repository)}
          <div class="grow">
            <div class="truncate">{repository.name} {#if repository.name !== repository.id}<span class="muted">· {repository.id}</span>{/if}</div>
            <div class="small muted truncate">{repository.git_url}{repository.default_base && ` · ${repository.default_base}`}</div>
          </div>
          {#if repository.env_file}<Badge title={repository.env_file}>Env</Badge>{/if}
          {#if repository.image_layer_file}<Badge title={repository.image_layer_file}>Layer</Badge>{/if}
          {#if repository.hook_file}<Badge title={repository.hook_file}>Hook</Badge>{/if}
          {#if repository.capabilities.docker_in_docker}<Badge tone="warning">Privileged</Badge>{/if}
        {/snippet}
      </Listbox>
    </div>
  {:else if profiles.value}
    <EmptyState
      icon={FolderGit}
      title="No repositories yet"
      text="Any repository works without a profile. Add one to give its sandboxes variables, tools, a hook or tokens for private submodules."
      command="pinbox repo add GIT_URL"
    >
      {@render add()}
    </EmptyState>
  {/if}
</Screen>

<style>
  .fault { padding: var(--gutter); }
  .list { display: flex; flex: 1; flex-direction: column; min-height: 0; padding: 8px 4px 0; }
  .bar { flex: none; padding: 8px var(--gutter); border-bottom: 1px solid var(--border); }
</style>
