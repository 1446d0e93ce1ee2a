<script lang="ts">
  import Building from '@lucide/svelte/icons/building'
  import Globe from '@lucide/svelte/icons/globe'
  import Lock from '@lucide/svelte/icons/lock'
  import type { github } from '../../bridge'
  import { Badge, type Icon } from '../../ui'

  const looks: Record<string, { label: string; icon: Icon }> = {
    private: { label: 'Private', icon: Lock },
    internal: { label: 'Internal', icon: Building },
    public: { label: 'Public', icon: Globe },
  }
  let { repository }: { repository?: github.Repository } = $props()
  const look = $derived(looks[repository?.visibility ?? ''])
</script>

{#if repository?.archived}<Badge tone="warning">Archived</Badge>{/if}
{#if look}<Badge icon={look.icon}>{look.label}</Badge>{/if}
