<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import Copy from '@lucide/svelte/icons/copy'
  import { host } from './host'
  import IconButton from './IconButton.svelte'
  import { attempt } from './overlays.svelte'

  let { text, label = 'Copy' }: { text: string; label?: string } = $props()
  let copied = $state(false)

  async function copy() {
    await host.copy(text)
    copied = true
    setTimeout(() => (copied = false), 1500)
  }
</script>

<IconButton small icon={copied ? Check : Copy} label={copied ? 'Copied' : label} onclick={() => attempt(copy)} />
