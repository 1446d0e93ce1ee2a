<script lang="ts">
  import { navigation, Overlays, runShortcut, setCommands } from '../ui'
  import Sidebar from './Sidebar.svelte'
  import { commands } from './tables/commands'
  import { screens } from './tables/screens'

  setCommands(commands)
  const screen = $derived(screens.find(({ id }) => id === navigation.screen))
</script>

<svelte:window onkeydown={runShortcut} />

<div class="app">
  <Sidebar />
  <main>
    {#if screen}<screen.component />{/if}
  </main>
</div>
<Overlays />

<style>
  .app { display: flex; height: 100%; }
  main { display: flex; flex: 1; flex-direction: column; min-width: 0; }
</style>
