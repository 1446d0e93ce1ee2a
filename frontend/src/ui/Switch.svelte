<script lang="ts">
  interface Props {
    checked?: boolean
    label: string
    hint?: string
    disabled?: boolean
    onchange?: (checked: boolean) => unknown
  }

  let { checked = $bindable(), label, hint, disabled, onchange }: Props = $props()
  const id = $props.id()
</script>

<div class="switch">
  <div class="grow wrap">
    <label for={id}>{label}</label>
    {#if hint}<p id="{id}-hint" class="small muted">{hint}</p>{/if}
  </div>
  <input
    {id}
    type="checkbox"
    role="switch"
    aria-describedby={hint && `${id}-hint`}
    {disabled}
    bind:checked
    onchange={(event) => onchange?.(event.currentTarget.checked)}
  />
</div>

<style>
  .switch { display: flex; gap: 16px; }
  label { display: block; font-weight: 500; }
  input {
    flex: none;
    width: 32px;
    height: 18px;
    margin: 1px 0 0;
    padding: 2px;
    border-radius: 9px;
    appearance: none;
    background: var(--border-strong);
    transition: background-color 0.12s;
  }
  input::before {
    content: '';
    display: block;
    width: 14px;
    height: 14px;
    border-radius: 50%;
    background: var(--on-accent);
    box-shadow: var(--shadow-control);
    transition: translate 0.12s;
  }
  input:checked { background: var(--accent); }
  input:checked::before { translate: 14px; }
  input:disabled { opacity: 0.5; }
</style>
