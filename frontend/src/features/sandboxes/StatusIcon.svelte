<script lang="ts">
  import { Spinner } from '../../ui'
  import type { Sandbox } from './sandbox'
  import { statusOf } from './status'

  let { sandbox, size = 16 }: { sandbox: Sandbox; size?: number } = $props()
  const look = $derived(statusOf(sandbox))
</script>

<span class="tone-{look.tone}" style:width="{size}px">
  {#if look.icon}<look.icon {size} />{:else}<Spinner size={size - 2} />{/if}
</span>

<style>
  span { display: flex; flex: none; justify-content: center; color: var(--tone); }
</style>
