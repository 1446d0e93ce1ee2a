<!-- The state of the commands that run in a ready sandbox. -->
<script lang="ts">
  import { attempt, Button, Callout, FaultView, navigation, showSandbox } from '../../ui'
  import { runSetup } from './actions.svelte'
  import type { Sandbox } from './sandbox'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const { state, stage, failure } = $derived(sandbox.setup)
</script>

{#snippet showLog()}
  {#if navigation.tab !== 'log'}<Button small onclick={() => showSandbox(sandbox.id, 'log')}>Show log</Button>{/if}
{/snippet}

{#if state === 'running'}
  <Callout tone="accent" actions={showLog}>Running {stage || 'the set-up'}. The terminal works meanwhile.</Callout>
{:else if state === 'failed' && failure}
  <FaultView fault={{ message: failure.message }} tone="warning">
    {@render showLog()}
    <Button small onclick={() => attempt(() => runSetup(sandbox))}>Run again</Button>
  </FaultView>
{/if}
