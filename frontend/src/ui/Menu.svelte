<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import { DropdownMenu } from 'bits-ui'
  import Button from './Button.svelte'
  import IconButton from './IconButton.svelte'
  import { formatKeys } from './keys'
  import { attempt } from './overlays.svelte'
  import type { Icon, MenuItem } from './types'

  interface Props {
    label: string
    items: MenuItem[]
    /** Shows the label on the button, in place of the icon alone. */
    labelled?: boolean
    icon?: Icon
    small?: boolean
  }

  let { label, items, labelled, icon = Ellipsis, small }: Props = $props()
  let trigger: HTMLElement | null = $state(null)

  function choose(item: MenuItem) {
    // A dialog that the item opens gives the focus back to whatever had it, and the item is going.
    trigger?.focus()
    void attempt(item.run)
  }
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger bind:ref={trigger}>
    {#snippet child({ props })}
      {#if labelled}
        <Button {...props} {small}><span class="row">{label}<ChevronDown size={14} /></span></Button>
      {:else}
        <IconButton {...props} {small} {icon} {label} />
      {/if}
    {/snippet}
  </DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content class="menu" align="end" sideOffset={4} collisionPadding={8} preventScroll={false} trapFocus={false}>
      {#each items as item, index (index)}
        {#if item.divided && index > 0}<DropdownMenu.Separator class="menu-line" />{/if}
        <DropdownMenu.Item class={['menu-item row', { danger: item.danger }]} disabled={item.disabled} onSelect={() => choose(item)}>
          {#if item.icon}<item.icon size={14} />{/if}
          <span class="grow truncate">{item.label}</span>
          {#if item.keys}<span class="keys small muted" aria-hidden="true">{formatKeys(item.keys)}</span>{/if}
        </DropdownMenu.Item>
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  :global {
    .menu {
      z-index: 20;
      min-width: 180px;
      max-width: 360px;
      max-height: var(--bits-dropdown-menu-content-available-height);
      padding: 4px;
      overflow: auto;
      border-radius: 8px;
      outline: none;
      background: var(--bg-raised);
      box-shadow: var(--shadow-popover);
    }
    .menu-item { height: 28px; padding: 0 8px; border-radius: var(--radius-small); outline: none; cursor: default; }
    .menu-item.danger { color: var(--danger); }
    .menu-item[data-highlighted] { background: var(--bg-selected); }
    .menu-item[data-disabled] { opacity: 0.5; }
    .menu-line { height: 1px; margin: 4px 8px; background: var(--border); }
  }
  .keys { margin-left: 16px; }
</style>
