<!-- A file's status as a letter, and its path with the folder played down. -->
<script lang="ts">
  import type { work } from '../../bridge'
  import { visible } from '../../ui/visible'

  let { file, nameFirst }: { file: work.File; nameFirst?: boolean } = $props()
  const path = $derived(visible(file.path))
  const folder = $derived(path.slice(0, path.lastIndexOf('/') + 1))
  const name = $derived(path.slice(folder.length))
</script>

<span class="status {file.status}" role="img" aria-label={file.status} title={file.status}>{file.status[0]?.toUpperCase()}</span>
{#if nameFirst}
  <span class="truncate" title={path}>{name} <span class="muted small">{folder.slice(0, -1)}</span></span>
{:else}
  <span class="path" title={path}>
    <span class="truncate muted">{file.old_path ? `${visible(file.old_path)} → ` : ''}{folder}</span><strong class="truncate">{name}</strong>
  </span>
{/if}

<style>
  .status {
    flex: none;
    width: 16px;
    border-radius: var(--radius-small);
    font: 600 11px/16px var(--font);
    text-align: center;
    color: var(--warning);
    background: var(--warning-soft);
  }
  .added {
    color: var(--success);
    background: var(--success-soft);
  }
  .deleted {
    color: var(--danger);
    background: var(--danger-soft);
  }
  .renamed {
    color: var(--accent-text);
    background: var(--accent-soft);
  }
  .path {
    display: flex;
    min-width: 0;
  }
  /* A long folder gives way before the name does. */
  strong {
    flex: none;
    max-width: 100%;
  }
</style>
