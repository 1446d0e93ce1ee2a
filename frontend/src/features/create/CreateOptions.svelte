<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import type { box, profile } from '../../bridge'
  import { Select, Switch } from '../../ui'

  let { options = $bindable(), workflow }: { options: box.Options; workflow?: profile.Choice } = $props()

  const depths = [
    { value: 0, label: 'This commit only' },
    { value: 50, label: 'The last 50 commits' },
    { value: 1000, label: 'The last 1,000 commits' },
    { value: -1, label: 'Full history' },
  ]
  const networkBarred = $derived(workflow?.allow_network === false)
  const summary = $derived(
    [
      depths.find(({ value }) => value === options.depth)?.label,
      options.no_network || networkBarred ? 'no network' : 'network on',
      options.no_devcontainer && 'no devcontainer.json',
    ]
      .filter(Boolean)
      .join(' · '),
  )
</script>

<details ontoggle={(event) => event.currentTarget.scrollIntoView({ block: 'nearest' })}>
  <summary class="row">
    <span class="chevron row muted"><ChevronRight size={14} /></span>
    Options
    <span class="brief grow truncate muted">{summary}</span>
  </summary>
  <div class="stack">
    <Select label="History" options={depths} bind:value={options.depth} />
    <Switch
      label="Network"
      hint={networkBarred ? `The ${workflow?.name} workflow turns it off.` : 'Without it, nothing in the sandbox can reach anything.'}
      disabled={networkBarred}
      bind:checked={() => !options.no_network && !networkBarred, (on) => (options.no_network = !on)}
    />
    <Switch
      label="Use devcontainer.json"
      hint="Builds the repository's own toolchain, if it has one. It gets nothing from this machine unless you approve."
      bind:checked={() => !options.no_devcontainer, (on) => (options.no_devcontainer = !on)}
    />
  </div>
</details>

<style>
  summary { gap: 4px; border-radius: var(--radius-small); font-weight: 500; list-style: none; cursor: default; }
  summary::-webkit-details-marker { display: none; }
  .brief { margin-left: 4px; font-weight: 400; }
  [open] .brief { visibility: hidden; }
  [open] .chevron { rotate: 90deg; }
  details { scroll-margin: 16px; }
  .stack { margin-top: 12px; }
</style>
