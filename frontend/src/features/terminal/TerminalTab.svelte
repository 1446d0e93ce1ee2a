<script lang="ts">
  import ClipboardPaste from '@lucide/svelte/icons/clipboard-paste'
  import Copy from '@lucide/svelte/icons/copy'
  import Plus from '@lucide/svelte/icons/plus'
  import SquareTerminal from '@lucide/svelte/icons/square-terminal'
  import X from '@lucide/svelte/icons/x'
  import { onMount, untrack } from 'svelte'
  import { Button, Callout, EmptyState, FaultView, IconButton } from '../../ui'
  import { isRunning, type Sandbox } from '../sandboxes/sandbox'
  import { tabsOf } from './session.svelte'
  import { keys } from './shortcuts'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const tabs = untrack(() => tabsOf(sandbox.id))

  onMount(() => {
    if (!tabs.current && isRunning(sandbox)) tabs.add()
  })
</script>

{#if tabs.current}
  {const session = $derived(tabs.current)}
  <div class="bar row">
    <ul class="row" aria-label="Terminals">
      {#each tabs.sessions as each (each)}
        <li class={['row', { current: each === session }]}>
          <button type="button" class="small" aria-current={each === session} onclick={() => (tabs.current = each)}>Shell {each.number}</button>
          <IconButton small icon={X} label="Close shell {each.number}" keys={keys.close} onclick={() => tabs.close(each)} />
        </li>
      {/each}
    </ul>
    <IconButton small icon={Plus} label="New shell" keys={keys.add} onclick={tabs.add} />
    <span class="grow"></span>
    <IconButton small icon={Copy} label="Copy selection" keys={keys.copy} disabled={!session.hasSelection} onclick={session.copy} />
    <IconButton small icon={ClipboardPaste} label="Paste" keys={keys.paste} onclick={session.paste} />
  </div>
  {#if session.fault}
    <div class="notice"><FaultView fault={session.fault} onretry={() => tabs.restart(session)} /></div>
  {:else if session.exitCode}
    <div class="notice">
      <Callout title={isRunning(sandbox) ? `The shell ended with code ${session.exitCode}.` : 'The sandbox has stopped.'}>
        {#snippet actions()}
          <Button small onclick={() => tabs.restart(session)}>{isRunning(sandbox) ? 'Restart the shell' : 'Start and open a shell'}</Button>
        {/snippet}
      </Callout>
    </div>
  {/if}
  <div class="screen" {@attach session.show}></div>
{:else}
  <EmptyState icon={SquareTerminal} title={isRunning(sandbox) ? 'No shell is open' : 'The sandbox is stopped'} command="pinbox shell {sandbox.name}">
    <Button onclick={tabs.add}>{isRunning(sandbox) ? 'New shell' : 'Start and open a shell'}</Button>
  </EmptyState>
{/if}

<style>
  .bar {
    gap: 4px;
    padding: 8px calc(var(--gutter) - 8px) 4px;
  }

  ul {
    gap: 4px;
    overflow-x: auto;
    scrollbar-width: none;
  }

  li {
    flex: none;
    gap: 0;
    border-radius: var(--radius);
    color: var(--text-muted);
  }

  li:hover { background: var(--bg-hover); }
  li.current { background: var(--bg-selected); color: var(--text); }
  li > button { padding: 4px 4px 4px 8px; outline-offset: -2px; }
  .notice { padding: 4px var(--gutter); }

  .screen {
    position: relative;
    flex: 1;
    min-height: 96px;
    isolation: isolate;
  }

  .screen > :global(div) {
    position: absolute;
    inset: 4px 4px 8px var(--gutter);
    overflow: hidden;
  }

  .screen :global(.xterm .xterm-viewport) { background: none; overflow: hidden; }
</style>
