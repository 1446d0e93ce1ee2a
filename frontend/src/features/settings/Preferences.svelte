<!-- Each preference is saved when its field is left. -->
<script lang="ts">
  import { call, type Reply } from '../../bridge'
  import { FaultView, Resource, Section, Select, TextField, toast, toProblem, type Problem } from '../../ui'
  import LimitField from './LimitField.svelte'

  type Settings = Reply<'getSettings'>
  const gigabyte = 2 ** 30

  let { settings = $bindable() }: { settings: Settings } = $props()
  let fault: Problem | undefined = $state.raw()
  let saving = Promise.resolve()

  const editors = new Resource((signal) => call('listEditors', {}, { signal }))
  const editorOptions = $derived([
    { value: '', label: 'The first that is installed' },
    ...(editors.value?.editors ?? []).map(({ id, title, found }) => ({ value: id, label: found ? title : `${title} (not installed)` })),
  ])

  // One after another, since each save sends the whole record.
  function save(change: Partial<Settings>) {
    saving = saving.then(async () => {
      try {
        settings = await call('saveSettings', { ...settings, ...change })
        fault = undefined
        toast('Saved')
      } catch (thrown) {
        fault = toProblem(thrown)
      }
    })
  }
</script>

<FaultView {fault} />
<Section title="Opening a sandbox">
  <div class="fields">
    <Select label="Editor" options={editorOptions} value={settings.editor} onchange={(editor) => save({ editor })} />
    <TextField
      label="Terminal program"
      placeholder="The system's own"
      value={settings.terminal}
      onchange={(event) => save({ terminal: event.currentTarget.value.trim() })}
    />
  </div>
</Section>
<Section title="Limits" description="CPUs and memory are for each new sandbox, unless its profile says otherwise.">
  <div class="fields">
    <LimitField label="CPUs" placeholder="No limit" amount={settings.cpus} onchange={(cpus) => save({ cpus })} />
    <LimitField
      label="Memory (GB)"
      placeholder="No limit"
      amount={settings.memory_bytes / gigabyte}
      onchange={(size) => save({ memory_bytes: Math.round(size * gigabyte) })}
    />
    <LimitField
      label="Cache size (GB)"
      placeholder="The default"
      amount={settings.cache_limit_bytes / gigabyte}
      onchange={(size) => save({ cache_limit_bytes: Math.round(size * gigabyte) })}
    />
  </div>
</Section>

<style>
  .fields { display: grid; grid-auto-columns: 1fr; grid-auto-flow: column; gap: 12px; padding: 12px; border: 1px solid var(--border); border-radius: var(--radius-large); }
</style>
