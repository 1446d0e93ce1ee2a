<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right'
  import FolderOpen from '@lucide/svelte/icons/folder-open'
  import Star from '@lucide/svelte/icons/star'
  import { call, native, stream, type github } from '../../bridge'
  import { attempt, Badge, Button, count, EmptyState, formatRelative, Resource, SearchList, Select } from '../../ui'
  import { favouritesFirst, isFavouriteSource } from './favourites'
  import { Paged } from './paged.svelte'
  import PagedProblems from './PagedProblems.svelte'
  import PickerPage from './PickerPage.svelte'
  import { listSources, matchSources, typedSource, type Source } from './sources'
  import Visibility from './Visibility.svelte'

  let { query = $bindable(), onpick, oncancel }: { query: string; onpick: (source: Source) => void; oncancel: () => void } = $props()
  /** Empty is the default host. */
  let host = $state('')

  const repositories = new Paged<github.Repository>(
    (pages, onPage, signal) => stream('listRepositories', { host, pages }, onPage, { signal }),
    (repository) => repository.source,
  )
  const hosts = new Resource((signal) => call('listHosts', {}, { signal }))
  const profiles = new Resource((signal) => call('listProfiles', {}, { signal }))
  const sources = $derived(favouritesFirst(listSources(profiles.value ?? [], repositories.items)))
  const matches = $derived(matchSources(sources, query))

  async function chooseFolder() {
    const path = await native.choose({ kind: 'folder', title: 'Choose a local clone' })
    if (path) onpick(typedSource(path))
  }
</script>

<PickerPage>
  <SearchList
    label="Repository"
    listLabel="Repositories"
    placeholder="Search your repositories, or paste a URL or a path"
    bind:query
    items={matches}
    key={(source) => source.text}
    rowHeight={48}
    loading={repositories.loading}
    {onpick}
  >
    <PagedProblems list={repositories} what="repositories" />
    {#snippet row({ kind, label, repository, profile })}
      {#if kind === 'typed'}
        <div class="grow">
          <div class="name truncate">Use {label}</div>
          <div class="small muted truncate">As a repository's name, a URL or a local clone</div>
        </div>
        <span class="row muted"><ArrowRight size={16} /></span>
      {:else}
        <div class="grow">
          <div class="name truncate" title={label}>{label}</div>
          <div class="small muted row">
            {#if repository}
              {#if repository.description}<span class="truncate">{repository.description}</span><span>·</span>{/if}
              <span class="updated">{formatRelative(repository.updated)}</span>
            {:else}
              <span class="truncate">{profile?.name}</span>
            {/if}
          </div>
        </div>
        {#if isFavouriteSource({ repository, profile })}<span class="star" role="img" aria-label="Favourite"><Star size={14} /></span>{/if}
        {#if profile}<Badge tone="accent" title={profile.name}>Profile</Badge>{/if}
        <Visibility {repository} />
      {/if}
    {/snippet}
    {#snippet empty()}
      {#if !repositories.loading && !repositories.fault}
        <EmptyState
          title={query.trim() ? 'No repository matches' : 'This account has no repositories'}
          text="For any other repository, type its owner/name, its URL or the path of a local clone."
        />
      {/if}
    {/snippet}
  </SearchList>
  {#snippet footer()}
    {#if hosts.value && hosts.value.length > 1}
      <Select label="Host" hideLabel bind:value={host} options={hosts.value.map((label, index) => ({ value: index ? label : '', label }))} />
    {/if}
    <span class="grow small muted truncate">
      {#if sources.length}{count(sources.length, 'repository', 'repositories')}{:else if repositories.loading}Loading your repositories…{/if}
    </span>
    {#if native.desktop}<Button variant="ghost" icon={FolderOpen} onclick={() => attempt(chooseFolder)}>Local clone…</Button>{/if}
    <Button variant="ghost" keys="Escape" onclick={oncancel}>Cancel</Button>
  {/snippet}
</PickerPage>

<style>
  .name { font-weight: 500; }
  .small.row { gap: 4px; }
  .star { display: flex; color: var(--accent-text); }
  .star :global(svg) { fill: currentColor; }
  .updated { flex: none; }
</style>
