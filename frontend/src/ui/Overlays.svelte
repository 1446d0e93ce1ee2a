<!-- Renders what openDialog, confirm, toast and attempt show. The app has one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import Button from './Button.svelte'
  import FaultView from './FaultView.svelte'
  import IconButton from './IconButton.svelte'
  import { attempt, dismissToast, layers } from './overlays.svelte'
</script>

{#each layers.dialogs as dialog (dialog)}
  <dialog.view.component {...dialog.props} />
{/each}

<div class="toasts" aria-live="polite">
  {#each layers.toasts as toast (toast)}
    {const { action, problem } = $derived(toast)}
    <div class="toast">
      {#if toast.failed}
        <FaultView fault={problem} onaction={() => dismissToast(toast)} />
        <span class="dismiss"><IconButton small icon={X} label="Dismiss" onclick={() => dismissToast(toast)} /></span>
      {:else}
        <div class="row">
          <span class="wrap">{problem.message}</span>
          {#if action}
            <Button small onclick={() => (dismissToast(toast), attempt(action.run))}>{action.label}</Button>
          {/if}
        </div>
      {/if}
    </div>
  {/each}
</div>

<style>
  .toasts {
    position: fixed;
    right: 16px;
    bottom: 16px;
    z-index: 30;
    display: flex;
    flex-direction: column;
    align-items: flex-end;
    gap: 8px;
    max-width: 480px;
  }
  .toast {
    position: relative;
    border-radius: 8px;
    background: var(--bg-raised);
    box-shadow: var(--shadow-popover);
    animation: appear 0.12s ease-out;
  }
  .toast :global(.callout) { padding-right: 40px; }
  .dismiss { position: absolute; top: 9px; right: 8px; display: flex; }
  .row { gap: 12px; padding: 8px 12px; }
</style>
