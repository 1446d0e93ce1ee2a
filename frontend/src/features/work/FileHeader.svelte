<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import ChevronRight from '@lucide/svelte/icons/chevron-right'
  import type { work } from '../../bridge'
  import { Badge } from '../../ui'
  import FileName from './FileName.svelte'
  import LineCounts from './LineCounts.svelte'

  let { file, collapsed, ontoggle }: { file: work.File; collapsed: boolean; ontoggle: () => void } = $props()
  const modeNames: Record<string, string> = { '100755': 'executable', '120000': 'symbolic link', '160000': 'submodule' }
  const mode = $derived(
    file.mode === file.old_mode && file.mode === '100755'
      ? undefined
      : (modeNames[file.mode] ?? (file.mode === '100644' && modeNames[file.old_mode] && `no longer ${modeNames[file.old_mode]}`)),
  )
</script>

<button type="button" class="row" aria-expanded={!collapsed} onclick={ontoggle}>
  <span class="muted chevron">{#if collapsed}<ChevronRight size={14} />{:else}<ChevronDown size={14} />{/if}</span>
  <FileName {file} />
  <span class="grow"></span>
  {#if mode}<Badge>{mode}</Badge>{/if}
  {#if file.uncommitted}<Badge>Uncommitted</Badge>{/if}
  <LineCounts added={file.added} removed={file.removed} />
</button>

<style>
  button {
    width: 100%;
    height: 36px;
    padding: 0 12px 0 8px;
    border: solid var(--border);
    border-width: 1px 0;
    background: var(--bg-sunken);
    color: inherit;
    font: inherit;
    text-align: start;
    outline-offset: -2px;
  }
  .chevron {
    display: flex;
  }
</style>
