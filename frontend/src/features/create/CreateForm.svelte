<script lang="ts">
  import ChevronsUpDown from '@lucide/svelte/icons/chevrons-up-down'
  import { onMount } from 'svelte'
  import { Badge, Button, Callout, FaultView, Keys, pressed, Select, showSandbox, Spinner, TextField } from '../../ui'
  import { sandboxes } from '../sandboxes/list.svelte'
  import { repoName, shortRef } from '../sandboxes/pin'
  import PinLine from '../sandboxes/PinLine.svelte'
  import RefIcon from '../sandboxes/RefIcon.svelte'
  import StarButton from '../shortlist/StarButton.svelte'
  import CreateOptions from './CreateOptions.svelte'
  import type { Draft } from './draft.svelte'
  import LinkNotice from './LinkNotice.svelte'
  import type { Source } from './sources'
  import Visibility from './Visibility.svelte'

  interface Props {
    draft: Draft
    source: Source
    onchange: (what: 'source' | 'ref') => void
    onclose: () => void
  }

  let { draft = $bindable(), source, onchange, onclose }: Props = $props()
  let footer: HTMLElement

  const pin = $derived(draft.resolved.value?.pin)
  const usualBranch = $derived(source.profile?.default_base || source.repository?.default_branch)
  const ref = $derived(pin ? pin.ref || pin.commit : draft.ref || (usualBranch ? `refs/heads/${usualBranch}` : ''))
  const offered = $derived(draft.workflows.value?.workflows.filter((each) => each.offered) ?? [])
  const workflow = $derived(offered.find(({ name }) => name === draft.workflow))
  const existing = $derived(
    sandboxes.live.find(({ id, repo, commit }) =>
      pin ? commit === pin.commit && repoName(repo).toLowerCase() === repoName(pin.repo).toLowerCase() : draft.link?.existing.includes(id) && draft.ref === draft.link.ref,
    ),
  )

  onMount(() => footer.querySelector<HTMLElement>('[data-autofocus]')?.focus())

  function onkeydown(event: KeyboardEvent) {
    const what = pressed(event, 'R') ? 'source' : pressed(event, 'B') && draft.mayContact ? 'ref' : undefined
    if (!what) return
    event.preventDefault()
    onchange(what)
  }
</script>

<svelte:window {onkeydown} />

<p class="title" aria-hidden="true">New sandbox</p>
<div class="form stack">
  {#if draft.link}<LinkNotice link={draft.link} bind:mayContact={draft.mayContact} />{/if}
  <div class="card">
    <button type="button" class="choice row" onclick={() => onchange('source')}>
      <span class="label muted">Repository</span>
      <span class="value truncate">{source.kind === 'typed' && pin ? repoName(pin.repo) : source.label}</span>
      <Visibility repository={source.repository} />
      {#if draft.resolved.value?.profile}<Badge tone="accent">Profile {draft.resolved.value.profile}</Badge>{/if}
      <span class="hint row muted"><Keys keys="R" /><ChevronsUpDown size={14} /></span>
    </button>
    <button type="button" class="choice row" disabled={!draft.mayContact} onclick={() => onchange('ref')}>
      <span class="label muted">Branch or ref</span>
      <RefIcon ref={ref || 'refs/heads/'} />
      <span class="value truncate">{shortRef(ref) || (draft.link ? 'As in the link' : 'The default')}</span>
      <span class="hint row muted"><Keys keys="B" /><ChevronsUpDown size={14} /></span>
    </button>
    <div class="choice pin row" aria-live="polite">
      <span class="label muted">Pinned to</span>
      {#if pin}
        <PinLine {pin} />
      {:else if draft.resolved.loading}
        <span class="row muted"><Spinner />Looking up the commit…</span>
      {:else}
        <span class="muted">No commit yet</span>
      {/if}
    </div>
  </div>
  <FaultView fault={draft.resolved.fault} onretry={draft.resolved.reload} />
  {#each draft.resolved.value?.warnings ?? [] as warning (warning.code)}<FaultView fault={warning} tone="warning" />{/each}
  {#if existing}
    <Callout tone="accent">
      You already have <strong>{existing.name}</strong> at this commit.
      {#snippet actions()}<Button small onclick={() => (showSandbox(existing.id), onclose())}>Go to it</Button>{/snippet}
    </Callout>
  {/if}
  <div class="pair">
    <TextField label="Name" placeholder="From the repository and the ref" bind:value={draft.name} />
    <Select
      label="Workflow"
      disabled={offered.length === 0}
      options={offered.map(({ name }) => ({ value: name, label: name }))}
      bind:value={draft.workflow}
    />
    <p class="about small muted">{workflow?.description}</p>
  </div>
  <CreateOptions bind:options={draft.options} {workflow} />
  <FaultView fault={draft.workflows.fault} onretry={draft.workflows.reload} />
</div>
{#if draft.creating.fault}<div class="refusal"><FaultView fault={draft.creating.fault} /></div>{/if}
<!-- A link can take the focus while the user types elsewhere, so there Enter must not create. -->
<div class="footer row" bind:this={footer}>
  {#if pin}<span class="grow row"><StarButton repo={pin.repo} /></span>{/if}
  <Button data-autofocus={draft.link ? true : undefined} onclick={onclose}>Cancel</Button>
  <Button
    type="submit"
    variant="primary"
    data-autofocus
    keys={draft.link ? undefined : 'Enter'}
    busy={draft.waiting || draft.creating.busy}
    disabled={draft.link ? !pin : draft.resolved.fault !== undefined}
  >
    Create
  </Button>
</div>

<style>
  .form { min-height: 0; padding: 0 var(--gutter) 16px; overflow: auto; }
  .title { padding: 16px var(--gutter) 12px; font-size: var(--text-heading); font-weight: 600; }
  .card { flex: none; overflow: hidden; }
  .choice { width: 100%; height: 40px; outline-offset: -2px; }
  button.choice + button.choice { border-top: 1px solid var(--border); }
  button.choice:hover:enabled { background: var(--bg-hover); }
  .pin { background: var(--bg-hover); }
  .label { flex: none; width: 88px; }
  .value { font-weight: 500; }
  .hint { flex: none; margin-left: auto; }
  .pair { display: grid; grid-template-columns: 1fr 1fr; gap: 4px 12px; }
  .about { grid-column: 1 / -1; min-height: 16px; text-align: right; }
  .refusal { padding: 0 var(--gutter) 12px; }
  .footer { flex: none; justify-content: flex-end; padding: 12px var(--gutter); border-top: 1px solid var(--border); }
</style>
