<!-- The part of a Menu that drops down from its button. -->
<script lang="ts">
  import { DropdownMenu } from 'bits-ui'
  import { formatKeys } from './keys'
  import { attempt } from './overlays.svelte'
  import type { MenuItem } from './types'

  let { label, items, trigger, open = $bindable() }: { label: string; items: MenuItem[]; trigger: HTMLElement; open: boolean } = $props()

  function choose(item: MenuItem) {
    // A dialog that the item opens gives the focus back to whatever had it, and the item is going.
    trigger.focus()
    void attempt(item.run)
  }

  /** The button's own click closes the menu. */
  function onInteractOutside(event: PointerEvent) {
    if (trigger.contains(event.target as Node)) event.preventDefault()
  }
</script>

<DropdownMenu.Root bind:open>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="menu"
      aria-label={label}
      customAnchor={trigger}
      align="end"
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      trapFocus={false}
      {onInteractOutside}
      onEscapeKeydown={() => trigger.focus()}
      onkeydown={({ key }) => key === 'Tab' && (trigger.focus(), (open = false))}
    >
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
