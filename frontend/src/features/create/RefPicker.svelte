<script lang="ts">
  import { stream, type github } from '../../bridge'
  import { Badge, Button, EmptyState, SearchList, Segmented } from '../../ui'
  import { shortCommit } from '../sandboxes/pin'
  import RefIcon from '../sandboxes/RefIcon.svelte'
  import { Paged } from './paged.svelte'
  import PagedProblems from './PagedProblems.svelte'
  import PickerPage from './PickerPage.svelte'
  import { listRefs, matchRefs, type RefChoice } from './refs'

  let { source, onpick, oncancel }: { source: string; onpick: (choice: RefChoice) => void; oncancel: () => void } = $props()
  let query = $state('')
  const kinds = ['All', 'Branches', 'Pull requests'] as const
  let only: (typeof kinds)[number] = $state('All')

  const branches = new Paged<github.Branch>(
    (pages, onPage, signal) => stream('listBranches', { source, pages }, onPage, { signal }),
    (branch) => branch.name,
  )
  const pulls = new Paged<github.Pull>(
    (pages, onPage, signal) => stream('listPulls', { source, pages }, onPage, { signal }),
    (pull) => pull.number,
  )
  const refs = $derived.by(() => listRefs(only === 'Pull requests' ? [] : branches.items, only === 'Branches' ? [] : pulls.items))
  const loading = $derived(branches.loading || pulls.loading)
</script>

<PickerPage>
  <SearchList
    label="Branch, tag, commit or pull request"
    listLabel="Branches and pull requests"
    placeholder="Search branches and pull requests, or type a tag, commit or ref"
    bind:query
    items={matchRefs(refs, query)}
    key={(choice) => choice.ref}
    {loading}
    {onpick}
  >
    <PagedProblems list={branches} what="branches" />
    {#if !branches.fault}<PagedProblems list={pulls} what="pull requests" />{/if}
    {#snippet row({ ref, label, branch, pull })}
      {const commit = $derived((branch ?? pull)?.commit)}
      <RefIcon {ref} />
      <span class="truncate" title={label}>{commit ? label : `Use ${label}`}</span>
      {#if branch?.default}<Badge>Default</Badge>{/if}
      {#if pull?.draft}<Badge>Draft</Badge>{/if}
      <span class="grow"></span>
      {#if pull}<span class="aside small muted truncate">{pull.author}</span>{/if}
      {#if commit}<code class="muted">{shortCommit(commit)}</code>{:else}<span class="aside small muted">Tag, commit or ref</span>{/if}
    {/snippet}
    {#snippet empty()}
      {#if !loading && !branches.fault}<EmptyState title="Nothing to list" text="Type a tag, a commit or a ref such as refs/pull/123/head." />{/if}
    {/snippet}
  </SearchList>
  {#snippet footer()}
    <Segmented label="Show" options={kinds.map((kind) => ({ value: kind, label: kind }))} bind:value={only} />
    <span class="grow"></span>
    <Button variant="ghost" keys="Escape" onclick={oncancel}>Back</Button>
  {/snippet}
</PickerPage>

<style>
  .aside { flex: none; max-width: 140px; }
</style>
