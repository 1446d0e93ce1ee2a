<script lang="ts">
  import { call, native, type work } from '../../bridge'
  import { Button, Callout, count, Dialog, FaultView, Resource, Spinner, Switch, Task, TextField, toast } from '../../ui'
  import { visible } from '../../ui/visible'
  import { shortCommit } from '../sandboxes/pin'
  import type { Sandbox } from '../sandboxes/sandbox'
  import Commits from './Commits.svelte'
  import Findings from './Findings.svelte'
  import { lifetime } from './lifetime'

  let { sandbox, onchange, onclose }: { sandbox: Sandbox; onchange: () => void; onclose: () => void } = $props()
  const signal = lifetime()
  const typingPause = 400

  /** The branch as it is typed, and as it was last looked up. Empty leaves the choice to Pinbox. */
  let typed: string | undefined = $state()
  let asked = $state('')
  let plan: work.PushPlan | undefined = $state.raw()
  let pushed: work.Pushed | undefined = $state.raw()
  let commit = $state(true)
  let message = $state('')
  let force = $state(false)
  let pullRequest: boolean | undefined = $state()
  let title = $state('')
  let reviewers = $state('')
  let draft = $state(false)

  const preview = new Resource((signal) => call('planPush', { name: sandbox.id, branch: asked }, { signal }))
  $effect(() => {
    // The form stays while another branch is looked up, but consent to force does not.
    if (preview.value) plan = preview.value
    force = false
  })
  $effect(() => {
    const branch = typed ?? ''
    const timer = setTimeout(() => (asked = branch), typingPause)
    return () => clearTimeout(timer)
  })

  const commits = $derived(commit && !!plan?.uncommitted.length)
  const canOpen = $derived(!!plan?.can_open_pull && plan.branch !== plan.base)
  const opens = $derived(canOpen && (pullRequest ?? !!plan?.wants_pull))
  const current = $derived((typed ?? '') === asked && !preview.loading && !preview.fault)
  const ready = $derived(current && !!plan && (commits ? message.trim() !== '' : !plan.untouched))

  function describe({ remote_head, head, is_default }: work.PushPlan) {
    if (!current) return preview.fault ? undefined : 'Looking it up…'
    if (!remote_head) return 'A new branch.'
    const where = remote_head === head ? 'already has these commits' : `is at ${shortCommit(remote_head)}`
    return `${is_default ? 'This is the default branch. It' : 'The branch'} ${where}.`
  }

  const push = new Task(async ({ branch, head, remote_head }: work.PushPlan) => {
    const options = { commit: commits, message, force, pull_request: opens, title, draft, reviewers: [reviewers], body: '', base: '' }
    try {
      pushed = await call('push', { name: sandbox.id, branch, head, remote_head, options }, { signal })
    } catch (failure) {
      if (!signal.aborted) void preview.reload()
      throw failure
    } finally {
      onchange()
    }
    const { pull, pull_existed, warnings } = pushed
    const said = pull && !pull_existed ? `Opened pull request #${pull.number}` : `Pushed to ${branch}`
    toast(said, pull && { label: 'View', run: () => native.openURL(pull.url) })
    if (!warnings.length) onclose()
  })
</script>

<Dialog
  title="Push {sandbox.name}"
  description="To {sandbox.repository}, from outside the sandbox."
  width={520}
  {onclose}
  onsubmit={() => plan && ready && !pushed && push.run(plan)}
>
  {#if pushed}
    {#each pushed.warnings as warning (warning?.code)}<FaultView tone="warning" fault={warning} />{/each}
  {:else if plan}
    <FaultView fault={push.fault} />
    <TextField label="Branch" mono hint={describe(plan)} bind:value={() => typed ?? plan?.branch, (name) => (typed = name)} />
    <FaultView fault={preview.fault} onretry={preview.reload} />
    {#if plan.commit_count}
      <div>
        <strong>{count(plan.commit_count, 'new commit')}</strong>
        <Commits commits={plan.commits} total={plan.commit_count} />
      </div>
    {:else if plan.untouched && !plan.uncommitted.length}
      <Callout title="Nothing to push">The sandbox has no new commits and no edits.</Callout>
    {/if}
    {#if plan.earlier}<p class="muted">The push includes {count(plan.earlier, 'commit')} pushed or pulled since the pin.</p>{/if}
    {#if plan.uncommitted.length}
      <Switch label="Commit what is uncommitted" bind:checked={commit} />
      <Findings label="Uncommitted" lines={plan.uncommitted} />
      {#if commit}<TextField label="Commit message" hideLabel placeholder="Commit message" bind:value={message} {@attach (field) => field.focus()} />{/if}
    {/if}
    {#if plan.left_out.length}
      <Callout tone="warning" title="Not part of a push"><Findings label="Left out" lines={plan.left_out} /></Callout>
    {/if}
    {#if plan.diverged && current}
      <Switch label="Force" hint="{visible(plan.branch)} has commits that the sandbox may lack. A forced push discards them." bind:checked={force} />
    {/if}
    {#if canOpen}
      <Switch label="Open a pull request into {visible(plan.base)}" bind:checked={() => opens, (on) => (pullRequest = on)} />
    {/if}
    {#if opens}
      <TextField label="Title" placeholder="From the commits" bind:value={title} />
      <TextField label="Reviewers" placeholder="login, org/team" bind:value={reviewers} />
      <Switch label="Draft" bind:checked={draft} />
    {/if}
  {:else if preview.fault}
    <FaultView fault={preview.fault} onretry={preview.reload} />
  {:else}
    <p class="row muted" role="status"><Spinner /> Looking at the sandbox and the branch…</p>
  {/if}
  {#snippet footer()}
    <Button onclick={onclose}>{pushed ? 'Close' : 'Cancel'}</Button>
    {#if !pushed}
      <Button type="submit" variant={force ? 'danger' : 'primary'} disabled={!ready} busy={push.busy}>
        {force ? 'Force push' : commits ? 'Commit and push' : 'Push'}
      </Button>
    {/if}
  {/snippet}
</Dialog>
