<script lang="ts">
  import LinkIcon from '@lucide/svelte/icons/link'
  import type { Link } from '../../bridge'
  import { Button, Callout } from '../../ui'

  let { link, mayContact = $bindable() }: { link: Link; mayContact: boolean } = $props()
</script>

{#if mayContact}
  <Callout icon={LinkIcon}>A link filled this in. Nothing is downloaded or run until you press Create.</Callout>
{:else}
  <Callout tone="warning" icon={LinkIcon} title="This link names {link.repo.host}">
    You are not signed in to that host, and Pinbox has not contacted it.
    {#snippet actions()}<Button small onclick={() => (mayContact = true)}>Contact it</Button>{/snippet}
  </Callout>
{/if}
