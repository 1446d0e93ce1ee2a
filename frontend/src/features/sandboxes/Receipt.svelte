<!-- What went into a sandbox, and what it was granted. -->
<script lang="ts">
  import { CopyButton, count, formatBytes, formatTime, Section } from '../../ui'
  import { visible } from '../../ui/visible'
  import type { Sandbox } from './sandbox'

  interface Row {
    label: string
    values: (string | false | undefined)[]
    mono?: boolean
    copy?: boolean
  }

  let { sandbox }: { sandbox: Sandbox } = $props()
  const receipt = $derived(sandbox.receipt)
  const limits = $derived([receipt.cpus && count(receipt.cpus, 'CPU'), receipt.memory_bytes && `${formatBytes(receipt.memory_bytes)} of memory`])

  const contents: Row[] = $derived([
    { label: 'Commit', values: [sandbox.commit], mono: true, copy: true },
    { label: 'Submodules', values: receipt.submodules.map(({ commit, path }) => `${commit} ${path}`), mono: true },
    { label: 'History', values: [receipt.depth < 0 ? 'Full' : count(receipt.depth, 'commit')] },
    { label: 'Image', values: [receipt.image], mono: true, copy: true },
    { label: 'Built from', values: [receipt.devcontainer, ...receipt.layers], mono: true },
    { label: 'Container', values: [receipt.container], mono: true, copy: true },
    { label: 'Profile', values: [receipt.profile] },
    { label: 'Workflow', values: [receipt.workflow] },
    { label: 'Created', values: [formatTime(sandbox.created)] },
  ])
  const grants: Row[] = $derived([
    { label: 'User', values: [receipt.user] },
    { label: 'Network', values: [receipt.network ? 'On' : 'Off'] },
    { label: 'Privilege', values: [receipt.privileged ? 'Privileged: root on the Docker host' : 'None'] },
    { label: 'Env file', values: [receipt.env_file || 'None'] },
    { label: 'Hook', values: [receipt.hook] },
    { label: 'Limits', values: [limits.filter(Boolean).join(', ')] },
    { label: 'Approved', values: receipt.granted, mono: true },
    { label: 'Withheld', values: receipt.withheld, mono: true },
  ])
</script>

{#snippet table(rows: Row[])}
  <dl class="card">
    {#each rows.filter((row) => row.values.some(Boolean)) as { label, values, mono, copy } (label)}
      <div>
        <dt class="muted">{label}</dt>
        <dd>
          <div class={['grow', { mono }]}>
            {#each values.filter(Boolean) as value, index (index)}<p class={copy ? 'truncate' : 'wrap'}>{visible(String(value))}</p>{/each}
          </div>
          {#if copy}<span><CopyButton text={String(values[0])} label="Copy the {label.toLowerCase()} id" /></span>{/if}
        </dd>
      </div>
    {/each}
  </dl>
{/snippet}

<Section title="Receipt">{@render table(contents)}</Section>
<Section title="Access" description="Pinbox's git token never enters a sandbox.">{@render table(grants)}</Section>

<style>
  dl > div { display: flex; gap: 12px; padding-block: 6px; }
  dt { flex: none; width: 88px; }
  dd { display: flex; flex: 1; gap: 8px; min-width: 0; }
  span { display: flex; margin: -2px -6px -2px 0; }
</style>
