<script lang="ts">
  import { untrack } from 'svelte'
  import { sandboxes } from '../features/sandboxes/list.svelte'
  import { diagnosis } from '../features/setup/diagnosis.svelte'
  import { attempt, FaultView, firstPaint, loadLazyParts, navigation, Overlays, Resource, runShortcut, setCommands, showScreen } from '../ui'
  import { connectDesktop } from './desktop.svelte'
  import SandboxDetail from './SandboxDetail.svelte'
  import Sidebar from './Sidebar.svelte'
  import { commands } from './tables/commands'
  import { screens } from './tables/screens'
  import Welcome from './Welcome.svelte'

  setCommands(commands)
  connectDesktop()
  void firstPaint.then(() => attempt(loadLazyParts))
  const watching = new Resource((signal) => sandboxes.watch(signal))
  const screen = $derived(screens.find(({ id }) => id === navigation.screen))
  const engineAway = $derived(sandboxes.engineProblem !== undefined)
  const firstRunFails = $derived(sandboxes.loaded && sandboxes.live.length === 0 && diagnosis.failing.length > 0)

  // The list hears at once when Docker comes or goes, so the checks follow it.
  $effect(() => {
    void engineAway
    void firstPaint.then(diagnosis.checking.run)
  })
  $effect(() => {
    if (firstRunFails) untrack(() => navigation.screen || showScreen('setup'))
  })
</script>

<svelte:window onkeydown={runShortcut} onfocus={diagnosis.checkIfFailing} />

<div class="app">
  <Sidebar />
  <main>
    {#if watching.fault}<div class="fault"><FaultView fault={watching.fault} onretry={watching.reload} /></div>{/if}
    {#if screen}
      <screen.view.component />
    {:else if sandboxes.selected}
      <!-- Each holds its own sandbox, which what is being unmounted can still read. -->
      {#each [sandboxes.selected] as sandbox (sandbox.id)}<SandboxDetail {sandbox} />{/each}
    {:else if sandboxes.loaded && sandboxes.live.length === 0}
      <Welcome />
    {/if}
  </main>
</div>
<Overlays />

<style>
  .app { display: flex; height: 100%; }
  main { display: flex; flex: 1; flex-direction: column; min-width: 0; }
  .fault { padding: 12px var(--gutter) 0; }
</style>
