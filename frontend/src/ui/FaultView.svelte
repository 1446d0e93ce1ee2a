<script lang="ts">
  import type { Snippet } from 'svelte'
  import Button from './Button.svelte'
  import Callout from './Callout.svelte'
  import CommandLine from './CommandLine.svelte'
  import { findCommand, runCommand } from './commands.svelte'
  import { actionFor, type Problem } from './faults'
  import { closeDialogs } from './overlays.svelte'
  import { visible } from './visible'

  interface Props {
    /** Nothing is shown without one. */
    fault?: Problem | null
    tone?: 'danger' | 'warning'
    onretry?: () => unknown
    /** Called before the button that mends the fault leads elsewhere. Open dialogs close by default. */
    onaction?: () => void
    /** More buttons. */
    children?: Snippet
  }

  let { fault, tone = 'danger', onretry, onaction = closeDialogs, children }: Props = $props()
  const action = $derived(fault && actionFor(fault))
</script>

{#if fault}
  <Callout {tone} title={visible(fault.message)}>
    <div class="stack">
      {#if fault.remedy}<p>{fault.remedy}</p>{/if}
      {#if fault.details?.length}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
        <pre tabindex="0">{fault.details.map(visible).join('\n')}</pre>
      {/if}
      {#if fault.command}<CommandLine command={fault.command} />{/if}
    </div>
    {#snippet actions()}
      {#if action && findCommand(action.command)}
        <Button small onclick={() => (onaction(), runCommand(action.command))}>{action.label}</Button>
      {/if}
      {#if onretry}<Button small onclick={() => onretry()}>Retry</Button>{/if}
      {@render children?.()}
    {/snippet}
  </Callout>
{/if}

<style>
  .stack { gap: 8px; }
  pre { max-height: 140px; overflow: auto; white-space: pre-wrap; }
</style>
