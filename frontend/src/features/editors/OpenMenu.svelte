<script lang="ts">
  import { call } from '../../bridge'
  import { Menu, Resource, type MenuItem } from '../../ui'
  import type { Sandbox } from '../sandboxes/sandbox'
  import { openInEditor, openSSH } from './open'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const known = new Resource((signal) => call('listEditors', {}, { signal }))

  const items: MenuItem[] = $derived([
    ...(known.value?.editors ?? []).map(({ id, title, found }) => ({
      label: found ? title : `${title} (not found)`,
      disabled: !found,
      run: () => openInEditor(sandbox, id),
    })),
    { label: 'SSH…', divided: true, run: () => openSSH(sandbox) },
  ])
</script>

<svelte:window onfocus={known.reload} />

<Menu labelled label="Open in" {items} />
