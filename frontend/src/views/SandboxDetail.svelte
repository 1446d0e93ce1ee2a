<script lang="ts">
  import { pending } from '../features/sandboxes/actions.svelte'
  import Overview from '../features/sandboxes/Overview.svelte'
  import PinLine from '../features/sandboxes/PinLine.svelte'
  import { applying, isReady, type Sandbox } from '../features/sandboxes/sandbox'
  import { statusOf } from '../features/sandboxes/status'
  import StatusIcon from '../features/sandboxes/StatusIcon.svelte'
  import { Button, Menu, navigation, runCommand, Tabs } from '../ui'
  import Parts from './Parts.svelte'
  import { primaryCommands, sandboxCommands } from './tables/commands'
  import { headerActions, notices, sections, tabs } from './tables/detail'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const offered = $derived(applying(sandboxCommands, sandbox))
  const primary = $derived(primaryCommands.map((id) => offered.find((command) => command.id === id)).find(Boolean))
  const items = $derived(offered.filter((command) => command !== primary).map((command) => ({ ...command, label: command.title, run: () => command.run(sandbox) })))
  const status = $derived(statusOf(sandbox))
</script>

<header>
  <div class="row">
    <h1 class="truncate" title={sandbox.name}>{sandbox.name}</h1>
    <span class={['status row', `tone-${status.tone}`, { spare: isReady(sandbox) }]} role="status" title={status.word}>
      <StatusIcon {sandbox} size={14} />{status.word}
    </span>
    <Parts parts={headerActions} {sandbox} />
    {#if primary}
      <Button variant={primary.id === 'cancel' ? 'default' : 'primary'} icon={primary.icon} busy={pending.has(sandbox.id)} onclick={() => runCommand(primary.id)}>
        {primary.title}
      </Button>
    {/if}
    <Menu label="More actions" {items} />
  </div>
  <PinLine pin={sandbox} verified={sandbox.verified} />
</header>
<div class="notices stack"><Parts parts={notices} {sandbox} /></div>
<Tabs label="Views of {sandbox.name}" tabs={applying(tabs, sandbox)} bind:value={navigation.tab}>
  {#snippet children(tab)}
    {#if tab.view}
      <tab.view.component {sandbox} />
    {:else}
      <Overview {sandbox}><Parts parts={sections} {sandbox} /></Overview>
    {/if}
  {/snippet}
</Tabs>

<style>
  header { display: flex; flex: none; flex-direction: column; gap: 4px; padding: 12px 12px 4px var(--gutter); }
  .status { flex: 1 0 auto; gap: 4px; margin-left: 4px; color: var(--tone); font-size: var(--text-small); font-weight: 500; }
  .notices { flex: none; gap: 8px; max-height: 35%; padding: 4px var(--gutter); overflow: auto; }
  .notices:not(:has(:global(*))) { display: none; }
  /* Beside all the buttons a long name gets the room first, and the word wraps out of sight. */
  .spare { flex: 1 0 14px; flex-wrap: wrap; align-content: flex-start; height: 14px; overflow: hidden; line-height: 14px; white-space: nowrap; }
</style>
