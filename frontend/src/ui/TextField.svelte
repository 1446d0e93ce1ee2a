<script lang="ts">
  import type { ComponentProps } from 'svelte'
  import type { HTMLInputAttributes } from 'svelte/elements'
  import Field from './Field.svelte'

  type Props = Omit<HTMLInputAttributes, 'children'> & Omit<ComponentProps<typeof Field>, 'children'> & { mono?: boolean }

  let { value = $bindable(), label, hideLabel, hint, error, mono, ...rest }: Props = $props()
</script>

<Field {label} {hideLabel} {hint} {error}>
  {#snippet children(control)}
    <input autocomplete="off" autocapitalize="off" spellcheck="false" {...rest} {...control} class={['control', { mono }]} bind:value />
  {/snippet}
</Field>
