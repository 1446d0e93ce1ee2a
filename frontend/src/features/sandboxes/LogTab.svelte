<script lang="ts">
  import ScrollText from '@lucide/svelte/icons/scroll-text'
  import { EmptyState } from '../../ui'
  import Log from './Log.svelte'
  import type { Sandbox } from './sandbox'

  let { sandbox }: { sandbox: Sandbox } = $props()
</script>

<div class="stack">
  <Log id={sandbox.id}>
    {#snippet empty()}
      <EmptyState icon={ScrollText} title="Nothing logged" text="Image builds, hooks and set-up commands write here. This sandbox has needed none." />
    {/snippet}
  </Log>
</div>

<style>
  div { flex: 1; min-height: 0; padding: var(--gutter); }
</style>
