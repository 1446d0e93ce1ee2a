<!-- Chooses a secret by name, and can create one in place. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import type { api } from '../../bridge'
  import { IconButton, openDialog, Select, type Resource } from '../../ui'
  import SecretDialog from './SecretDialog.svelte'

  interface Props {
    label: string
    value: string
    /** Shared, so that a secret made in one picker shows in all. */
    secrets: Resource<api.SecretInfo[]>
    onchange?: () => unknown
  }

  let { label, value = $bindable(), secrets, onchange }: Props = $props()
  const names = $derived(secrets.value?.map(({ name }) => name) ?? [])
  const stored = $derived(names.find((name) => name.toLowerCase() === value.toLowerCase()))
  const missing = $derived(Boolean(value && secrets.value && !stored))
  const options = $derived([
    { value: '', label: 'Choose a secret' },
    ...(value && !stored ? [{ value, label: missing ? `${value} (missing)` : value }] : []),
    ...names.map((name) => ({ value: name, label: name })),
  ])

  function choose(name: string) {
    value = name
    onchange?.()
  }

  async function onsaved(name: string) {
    await secrets.reload()
    choose(name)
  }
</script>

<div class="picker">
  <div class="grow"><Select {label} hideLabel {options} value={stored ?? value} onchange={choose} /></div>
  <IconButton
    icon={Plus}
    label={missing ? `Set ${value}` : 'New secret'}
    onclick={() => openDialog(SecretDialog, { replacing: missing ? value : undefined, taken: names, onsaved })}
  />
</div>

<style>
  .picker { display: flex; gap: 4px; min-width: 0; }
</style>
