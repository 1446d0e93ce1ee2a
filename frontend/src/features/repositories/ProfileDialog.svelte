<!-- Adds or edits a repository's profile. -->
<script lang="ts">
  import { tick, untrack } from 'svelte'
  import { call, type profile } from '../../bridge'
  import { Button, Dialog, FaultView, pressed, Tabs, Task } from '../../ui'
  import { Credentials, describe } from './credentials.svelte'
  import { fieldOf, toChanges, toDraft } from './draft'
  import GeneralTab from './GeneralTab.svelte'
  import WorkflowsTab from './WorkflowsTab.svelte'

  interface Props {
    editing?: profile.Profile
    /** Fills in the URL of a new one. */
    gitURL?: string
    onsaved: (saved: profile.Profile) => unknown
    onclose: () => void
  }

  const tabs = [
    { id: 'general', label: 'General' },
    { id: 'workflows', label: 'Workflows' },
  ]

  let { editing, gitURL, onsaved, onclose }: Props = $props()
  const stored = untrack(() => editing)
  const title = stored ? `Edit ${stored.name}` : 'Add a repository'
  const credentials = new Credentials(
    stored?.submodule_credentials ?? [],
    stored && ((submodule_credentials) => call('updateProfile', { id: stored.id, submodule_credentials })),
  )
  let draft = $state(untrack(() => ({ ...toDraft(stored), ...(gitURL && { git_url: gitURL }) })))
  let tab = $state('general')
  let sheet: HTMLElement | undefined = $state()

  const save = new Task(async () => {
    const submodule_credentials = await credentials.settle()
    if (credentials.rows.some((row) => row.error)) return
    await onsaved(await call(stored ? 'updateProfile' : 'addProfile', { ...toChanges(draft), submodule_credentials }))
    onclose()
  })
  const faultyField = $derived(fieldOf(save.fault?.code))
  const errors = $derived(save.fault && faultyField ? { [faultyField]: describe(save.fault) } : {})

  async function submit() {
    await save.run()
    if (!faultyField && !credentials.rows.some((row) => row.error)) return
    tab = 'general'
    await tick()
    const control = sheet?.querySelector<HTMLElement>('[aria-invalid=true]')
    control?.focus()
    // The message is below the control.
    control?.scrollIntoView({ block: 'center' })
  }

  /** Enter also saves from a switch or a select, where browsers differ. */
  function onkeydown(event: KeyboardEvent) {
    const { target } = event
    if (!(target instanceof Element) || !target.closest('[role=dialog]')?.contains(sheet ?? null)) return
    if (pressed(event, 'Mod+S') || (event.key === 'Enter' && target.matches('select, [role=switch]'))) {
      event.preventDefault()
      void submit()
    }
  }
</script>

<svelte:window {onkeydown} />

<Dialog {title} width={620} bare {onclose} onsubmit={submit}>
  <div class="sheet" bind:this={sheet} oninput={() => (save.fault = undefined)}>
    <p class="title truncate" aria-hidden="true">{title}</p>
    <Tabs label="Profile" {tabs} bind:value={tab}>
      {#snippet children({ id })}
        <div class="stack panel">
          {#if id === 'general'}
            <GeneralTab bind:draft {credentials} adding={!stored} {errors} />
          {:else}
            <WorkflowsTab bind:draft />
          {/if}
        </div>
      {/snippet}
    </Tabs>
    {#if save.fault && !faultyField}<div class="panel"><FaultView fault={save.fault} /></div>{/if}
  </div>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={save.busy} keys="Mod+S">{stored ? 'Save' : 'Add repository'}</Button>
  {/snippet}
</Dialog>

<style>
  /* One height for both tabs, so that the buttons stay where they are. */
  .sheet { display: flex; flex-direction: column; height: 720px; min-height: 0; }
  .title { flex: none; padding: 16px var(--gutter) 0; font-size: var(--text-heading); font-weight: 600; }
  .panel { flex: none; gap: 24px; padding: 16px var(--gutter); }
</style>
