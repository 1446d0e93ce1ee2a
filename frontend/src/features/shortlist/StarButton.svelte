<script lang="ts">
  import Star from '@lucide/svelte/icons/star'
  import type { source } from '../../bridge'
  import { attempt, IconButton } from '../../ui'
  import { isFavourite, toggleFavourite } from './favourites.svelte'

  let { repo }: { repo: source.Repo } = $props()
  const starred = $derived(isFavourite(repo))
</script>

<span class={['row', { starred }]}>
  <IconButton icon={Star} label="Favourite repository" aria-pressed={starred} onclick={() => attempt(() => toggleFavourite(repo))} />
</span>

<style>
  .starred :global(svg) { color: var(--accent-text); fill: currentColor; }
</style>
