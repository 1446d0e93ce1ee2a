<!-- The live output of builds, hooks and set-up commands. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { stream } from '../../bridge'
  import { FaultView, LogView, Resource } from '../../ui'

  /** The page keeps this much of the end. `pinbox logs` has all of it. */
  const maxLength = 200_000
  let { id, empty }: { id: string; empty?: Snippet } = $props()
  const name = $derived(id)
  let text = $state('')

  const following = new Resource((signal) => {
    text = ''
    return stream('sandboxLog', { name, follow: true }, (piece) => (text = (text + piece).slice(-maxLength)), { signal })
  })
</script>

<FaultView fault={following.fault} onretry={following.reload} />
{#if text}
  <div><LogView {text} /></div>
{:else if !following.fault}
  {@render empty?.()}
{/if}

<style>
  div { display: flex; flex: 1 0 140px; flex-direction: column; min-height: 0; }
</style>
