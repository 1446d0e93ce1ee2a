<script lang="ts">
  import type { Snippet } from 'svelte'

  let { title, description, actions, children }: { title: string; description?: string; actions?: Snippet; children: Snippet } = $props()
</script>

<section class="stack" aria-label={title}>
  <div class="row">
    <div class="grow">
      <h2>{title}</h2>
      {#if description}<p class="small muted">{description}</p>{/if}
    </div>
    {@render actions?.()}
  </div>
  {@render children()}
</section>

<style>
  section { flex: none; gap: 8px; }
  h2 { font-size: var(--text-body); }
</style>
