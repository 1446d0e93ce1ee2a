<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    label: string
    hideLabel?: boolean
    hint?: string
    error?: string
    /** Renders the control, spreading the attributes that tie it to the label and the hint. */
    children: Snippet<[{ id: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }]>
  }

  let { label, hideLabel, hint, error, children }: Props = $props()
  const id = $props.id()
  const note = $derived(error || hint)
</script>

<div class="field">
  <label for={id} class={{ 'visually-hidden': hideLabel }}>{label}</label>
  {@render children({ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': error ? true : undefined })}
  {#if note}
    <p id="{id}-note" class={['small wrap', error ? 'error' : 'muted']} role={error ? 'alert' : undefined}>{note}</p>
  {/if}
</div>

<style>
  .field { position: relative; display: flex; flex-direction: column; gap: 4px; min-width: 0; }
  :global(.row) > .field { flex: 1; }
  label { font-weight: 500; }
  .error { color: var(--danger); }
</style>
