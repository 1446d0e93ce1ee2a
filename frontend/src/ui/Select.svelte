<script lang="ts" generics="Value">
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down'
  import type { ComponentProps } from 'svelte'
  import Field from './Field.svelte'

  interface Props extends Omit<ComponentProps<typeof Field>, 'children'> {
    value: Value
    options: { value: Value; label: string; disabled?: boolean }[]
    disabled?: boolean
    onchange?: (value: Value) => unknown
  }

  let { value = $bindable(), options, disabled, onchange, ...field }: Props = $props()

  function choose(chosen: Value) {
    value = chosen
    onchange?.(chosen)
  }
</script>

<Field {...field}>
  {#snippet children(control)}
    <div>
      <select {...control} class="control truncate" {disabled} bind:value={() => value, choose}>
        {#each options as option (option.value)}
          <option value={option.value} disabled={option.disabled}>{option.label}</option>
        {/each}
      </select>
      <span class="muted"><ChevronsUpDown size={14} /></span>
    </div>
  {/snippet}
</Field>

<style>
  div { position: relative; }
  select { display: block; padding-right: 28px; appearance: none; box-shadow: var(--shadow-control); }
  span { position: absolute; top: 7px; right: 8px; display: flex; pointer-events: none; }
</style>
