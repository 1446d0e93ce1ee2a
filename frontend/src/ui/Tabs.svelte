<script lang="ts" generics="Tab extends { id: string; label: string }">
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    tabs: Tab[]
    value: string
    /** Renders the chosen tab, in a column that fills the room below the strip. */
    children: Snippet<[Tab]>
  }

  let { label, tabs, value = $bindable(), children }: Props = $props()
  const id = $props.id()
  const chosen = $derived(tabs.find((tab) => tab.id === value) ?? tabs[0])

  function onkeydown(event: KeyboardEvent, from: number) {
    const to = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 }[event.key]
    const tab = to === undefined ? undefined : tabs.at(to % tabs.length)
    if (!tab) return
    event.preventDefault()
    document.getElementById(`${id}-${tab.id}`)?.focus()
    value = tab.id
  }
</script>

<!-- Not bits-ui's tabs: these are on the first screen, which would have to wait for that library. -->
<div class="tabs">
  <div class="strip" role="tablist" aria-label={label}>
    {#each tabs as tab, index (tab.id)}
      <button
        type="button"
        role="tab"
        id="{id}-{tab.id}"
        tabindex={tab.id === chosen?.id ? 0 : -1}
        aria-selected={tab.id === chosen?.id}
        aria-controls={tab.id === chosen?.id ? id : undefined}
        onclick={() => (value = tab.id)}
        onkeydown={(event) => onkeydown(event, index)}
      >
        {tab.label}
      </button>
    {/each}
  </div>
  {#if chosen}
    {#key chosen.id}
      <div {id} class="panel" role="tabpanel" tabindex="0" aria-labelledby="{id}-{chosen.id}">{@render children(chosen)}</div>
    {/key}
  {/if}
</div>

<style>
  .tabs, .panel { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
  .panel { overflow: auto; }
  .panel:focus-visible { outline-offset: -2px; }
  .strip { display: flex; flex: none; gap: 20px; padding: 0 var(--gutter); box-shadow: inset 0 -1px var(--border); }
  button { height: 36px; color: var(--text-muted); font-weight: 500; white-space: nowrap; }
  button:hover { color: var(--text); }
  button[aria-selected='true'] { box-shadow: inset 0 -2px var(--accent); color: var(--text); }
  button:focus-visible { border-radius: var(--radius-small); }
</style>
