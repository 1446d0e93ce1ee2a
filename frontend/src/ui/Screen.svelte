<!-- The frame of a screen: a title bar, and below it content that scrolls. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    description?: string
    /** Gives the children all the room, with no margin and no scrolling. */
    flush?: boolean
    actions?: Snippet
    children: Snippet
  }

  let { title, description, flush, actions, children }: Props = $props()
</script>

<header class="row">
  <div class="grow">
    <h1 class="truncate" {title}>{title}</h1>
    {#if description}<p class="muted">{description}</p>{/if}
  </div>
  {@render actions?.()}
</header>
<div class={['body', { flush }]}>{@render children()}</div>

<style>
  header { flex: none; padding: 12px var(--gutter); border-bottom: 1px solid var(--border); }
  .body { display: flex; flex: 1; flex-direction: column; min-height: 0; }
  .body:not(.flush) {
    gap: 24px;
    /* Lines stay a readable length in a wide window. */
    padding: var(--gutter) max(var(--gutter), 100% - 780px) var(--gutter) var(--gutter);
    overflow: auto;
  }
</style>
