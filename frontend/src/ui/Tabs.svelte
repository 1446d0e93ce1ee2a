<script lang="ts" generics="Tab extends { id: string; label: string }">
  import { Tabs } from 'bits-ui'
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    tabs: Tab[]
    value: string
    /** Renders the chosen tab, in a column that fills the room below the strip. */
    children: Snippet<[Tab]>
  }

  let { label, tabs, value = $bindable(), children }: Props = $props()
  const chosen = $derived(tabs.find((tab) => tab.id === value) ?? tabs[0])
</script>

<Tabs.Root class="tabs" bind:value={() => chosen?.id ?? '', (id) => (value = id)}>
  <Tabs.List class="tabs-strip" aria-label={label}>
    {#each tabs as tab (tab.id)}
      <Tabs.Trigger class="tabs-tab" value={tab.id}>{tab.label}</Tabs.Trigger>
    {/each}
  </Tabs.List>
  {#if chosen}
    {#key chosen.id}
      <Tabs.Content class="tabs-panel" value={chosen.id}>{@render children(chosen)}</Tabs.Content>
    {/key}
  {/if}
</Tabs.Root>

<style>
  :global {
    .tabs, .tabs-panel { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
    .tabs-panel { overflow: auto; }
    .tabs-panel:focus-visible { outline-offset: -2px; }
    .tabs-strip {
      display: flex;
      flex: none;
      gap: 20px;
      padding: 0 var(--gutter);
      box-shadow: inset 0 -1px var(--border);
    }
    .tabs-tab { height: 36px; color: var(--text-muted); font-weight: 500; white-space: nowrap; }
    .tabs-tab:hover { color: var(--text); }
    .tabs-tab[aria-selected='true'] { box-shadow: inset 0 -2px var(--accent); color: var(--text); }
    .tabs-tab:focus-visible { border-radius: var(--radius-small); }
  }
</style>
