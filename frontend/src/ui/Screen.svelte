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
<div class={flush ? 'flush' : 'page'}>{@render children()}</div>

<style>
  header { flex: none; padding: 12px var(--gutter); border-bottom: 1px solid var(--border); }
  .flush { display: flex; flex: 1; flex-direction: column; min-height: 0; }
</style>
