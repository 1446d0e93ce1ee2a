<!-- repo · ref → commit -->
<script lang="ts">
  import ShieldCheck from '@lucide/svelte/icons/shield-check'
  import type { source } from '../../bridge'
  import { Badge, CopyButton } from '../../ui'
  import { visible } from '../../ui/visible'
  import { repoName, shortCommit, shortRef, shortRepo } from './pin'

  let { pin, verified = false }: { pin: source.Pin; verified?: boolean } = $props()
</script>

<div class="row" role="group" aria-label="Source">
  <span class="truncate" title={repoName(pin.repo)}>{shortRepo(pin.repo)}</span>
  {#if pin.ref}
    <span class="muted">·</span>
    <span class="truncate" title={visible(pin.ref)}>{shortRef(pin.ref)}</span>
  {/if}
  <span class="muted">→</span>
  <code title={pin.commit}>{shortCommit(pin.commit)}</code>
  <CopyButton text={pin.commit} label="Copy commit" />
  {#if verified}
    <Badge tone="success" icon={ShieldCheck} title="The checkout was checked to be this commit">Verified</Badge>
  {/if}
</div>

<style>
  .row { gap: 6px; }
  code { margin-right: -4px; font-weight: 600; }
</style>
