<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import Search from '@lucide/svelte/icons/search'
  import SandboxList from '../features/sandboxes/SandboxList.svelte'
  import { Badge, findCommand, formatKeys, IconButton, navigation, runCommand } from '../ui'
  import { screens } from './tables/screens'

  const listed = $derived(screens.filter(({ id, badge }) => !badge || badge.count() > 0 || id === navigation.screen))
</script>

<nav aria-label="Pinbox">
  <div class="top row">
    <h2 class="grow">Sandboxes</h2>
    <IconButton icon={Search} label="All commands" keys={findCommand('palette')?.keys} onclick={() => runCommand('palette')} />
    <IconButton icon={Plus} label="New sandbox" keys={findCommand('new')?.keys} onclick={() => runCommand('new')} />
  </div>
  <div class="list"><SandboxList /></div>
  <ul>
    {#each listed as screen (screen.id)}
      <li>
        <button class="row" aria-current={navigation.screen === screen.id ? 'page' : undefined} onclick={() => runCommand(screen.id)}>
          <span class="row muted"><screen.icon size={16} /></span>
          <span class="grow truncate">{screen.title}</span>
          {#if screen.badge?.count()}<Badge tone={screen.badge.tone}>{screen.badge.count()}</Badge>{/if}
          {#if screen.keys}<span class="keys small muted" aria-hidden="true">{formatKeys(screen.keys)}</span>{/if}
        </button>
      </li>
    {/each}
  </ul>
</nav>

<style>
  nav {
    display: flex;
    flex: none;
    flex-direction: column;
    width: clamp(240px, 26vw, 300px);
    border-right: 1px solid var(--border);
    background: var(--bg-sidebar);
  }
  .top { gap: 0; padding: 12px 8px 8px 16px; }
  h2 { font-size: var(--text-body); }
  .list { display: flex; flex: 1; flex-direction: column; min-height: 0; }
  ul { padding: 8px; border-top: 1px solid var(--border); }
  button { width: 100%; height: 28px; padding: 0 8px; border-radius: var(--radius); outline-offset: -2px; }
  button:hover { background: var(--bg-hover); }
  button[aria-current] { background: var(--bg-selected); }
  button:not(:hover, :focus-visible) .keys { visibility: hidden; }
</style>
