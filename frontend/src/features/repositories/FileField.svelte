<!-- Refers to a file in the config folder: it offers those that exist, and can create and open one. -->
<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import FilePlus from '@lucide/svelte/icons/file-plus'
  import { call, type api } from '../../bridge'
  import { attempt, IconButton, openDialog, Select, type Resource } from '../../ui'
  import NewFileDialog from './NewFileDialog.svelte'

  interface Props {
    label: string
    folder: 'secrets' | 'layers' | 'hooks'
    files: Resource<api.ConfigFiles>
    value: string
    /** The name offered for a new file. */
    suggestion: string
    hint: string
    error?: string
  }

  let { label, folder, files, value = $bindable(), suggestion, hint, error }: Props = $props()
  const names = $derived(files.value?.[folder] ?? [])
  const thing = $derived(label.toLowerCase())
  const options = $derived([
    { value: '', label: 'None' },
    ...(value && !names.includes(value) ? [{ value, label: files.value ? `${value} (missing)` : value }] : []),
    ...names.map((name) => ({ value: name, label: name })),
  ])

  async function oncreated(name: string) {
    await files.reload()
    value = name
  }
</script>

<div class="file">
  <div class="grow"><Select {label} {hint} {error} {options} bind:value /></div>
  <div class="buttons">
    <IconButton
      icon={ExternalLink}
      label="Open {thing}"
      disabled={!names.includes(value)}
      onclick={() => attempt(() => call('openConfigFile', { folder, name: value }))}
    />
    <IconButton icon={FilePlus} label="New {thing}" onclick={() => openDialog(NewFileDialog, { title: `New ${thing}`, folder, suggestion, oncreated })} />
  </div>
</div>

<style>
  .file { display: flex; align-items: start; gap: 4px; }
  /* Level with the select, below its label. */
  .buttons { display: flex; margin-top: 24px; }
</style>
