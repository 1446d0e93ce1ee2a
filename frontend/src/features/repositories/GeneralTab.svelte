<script lang="ts">
  import { call } from '../../bridge'
  import { attempt, Button, FaultView, Resource, Section, Switch, TextField } from '../../ui'
  import CredentialEditor from './CredentialEditor.svelte'
  import type { Credentials } from './credentials.svelte'
  import type { Draft, FieldName } from './draft'
  import FileField from './FileField.svelte'

  interface Props {
    draft: Draft
    credentials: Credentials
    adding: boolean
    errors: Partial<Record<FieldName, string>>
  }

  let { draft = $bindable(), credentials, adding, errors }: Props = $props()
  const files = new Resource((signal) => call('listConfigFiles', {}, { signal }))
  const stem = $derived(draft.id || 'repository')
  let suggested = { id: '', name: '' }

  /** Fills the id and the name for as long as the user has not written their own. */
  async function suggest() {
    const { git_url } = draft
    const next = await call('suggestProfile', { git_url }).catch(() => ({ id: '', name: '' }))
    if (git_url !== draft.git_url) return
    for (const field of ['id', 'name'] as const) {
      if (draft[field] === '' || draft[field] === suggested[field]) draft[field] = next[field]
    }
    suggested = next
  }

  function setGitURL(git_url: string) {
    draft.git_url = git_url
    if (adding) void suggest()
  }

  async function useStarter(name: string) {
    if (!files.value?.layers.includes(name)) await call('copyStarterLayer', { name })
    await files.reload()
    draft.image_layer_file = name
  }
</script>

<svelte:window onfocus={files.reload} />

<div class="stack">
  <TextField label="Git URL" placeholder="https://github.com/owner/name" data-autofocus error={errors.git_url} bind:value={() => draft.git_url, setGitURL} />
  <div class="columns">
    <TextField label="Id" disabled={!adding} hint="Fixed once added." error={errors.id} bind:value={draft.id} />
    <TextField label="Name" error={errors.name} bind:value={draft.name} />
    <TextField label="Default base" placeholder="The default branch" error={errors.default_base} bind:value={draft.default_base} />
  </div>
</div>

<Section title="Files" description={files.value && `In ${files.value.dir}`}>
  <FaultView fault={files.fault} onretry={files.reload} />
  <FileField
    label="Env file"
    folder="secrets"
    suggestion="{stem}.env"
    hint="Code in the sandbox can read these variables. A review sandbox gets none."
    error={errors.env_file}
    {files}
    bind:value={draft.env_file}
  />
  <FileField
    label="Image layer"
    folder="layers"
    suggestion="{stem}.Dockerfile"
    hint="Dockerfile instructions that go on top of the sandbox's image."
    error={errors.image_layer_file}
    {files}
    bind:value={draft.image_layer_file}
  />
  <div class="row starters" role="group" aria-label="Starter layers">
    <span class="small muted">Starters</span>
    {#each files.value?.starters ?? [] as { name, title } (name)}
      <Button small onclick={() => attempt(() => useStarter(name))}>{title}</Button>
    {/each}
  </div>
  <FileField
    label="Hook"
    folder="hooks"
    suggestion="{stem}.sh"
    hint="Runs on this machine, over a copy of each checkout. Files that it strips remain in git history."
    error={errors.hook_file}
    {files}
    bind:value={draft.hook_file}
  />
</Section>

<CredentialEditor {credentials} live={!adding} />

<Section title="Sandboxes">
  <div class="card">
    <Switch label="Use devcontainer.json" hint="Brings up the repository's own toolchain, where it has one." bind:checked={draft.devcontainer} />
    <Switch label="Skip LFS files" hint="Leaves them as pointers." bind:checked={draft.skip_lfs} />
    <Switch
      label="Docker in Docker"
      hint="Makes the sandbox privileged. That amounts to root on the Docker host for any code in it."
      bind:checked={draft.dockerInDocker}
    />
  </div>
  <div class="columns">
    <TextField label="CPUs" inputmode="decimal" placeholder="As in Settings" error={errors.cpus} bind:value={draft.cpus} />
    <TextField label="Memory (GB)" inputmode="decimal" placeholder="As in Settings" error={errors.memory_bytes} bind:value={draft.gigabytes} />
  </div>
</Section>

<style>
  .columns { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 12px; align-items: start; }
  .starters { flex-wrap: wrap; gap: 4px; margin-top: -4px; }
  .starters span { margin-right: 4px; }
</style>
