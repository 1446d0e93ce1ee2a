<!-- Puts a coding agent's token into a profile's env file. -->
<script lang="ts">
  import { onDestroy } from 'svelte'
  import { call, type profile } from '../../bridge'
  import { Button, Callout, Dialog, FaultView, Resource, Task, TextField, toast } from '../../ui'

  let { repository, onclose }: { repository: profile.Profile; onclose: () => void } = $props()
  const agent = new Resource((signal) => call('findAgent', {}, { signal }))
  const closed = new AbortController()
  onDestroy(() => closed.abort())

  let name = $derived(agent.value?.variable ?? '')
  let value = $state('')

  function done(variable: string | undefined, saved: profile.Profile) {
    toast(`Saved ${variable} in secrets/${saved.env_file}`)
    onclose()
  }

  const signIn = new Task(async () => done(agent.value?.variable, await call('signInToClaude', { id: repository.id }, { signal: closed.signal })))
  const paste = new Task(async () => done(name, await call('setProfileVariable', { id: repository.id, name: name.trim(), value })))
</script>

<Dialog
  title="Set up {repository.name}"
  description="Puts a coding agent's token into the env file. Code in this repository's sandboxes can read it, except under review."
  width={520}
  {onclose}
  onsubmit={paste.run}
>
  {#if agent.value?.claude}
    <Callout tone="accent" title="Claude Code is installed">
      {signIn.busy ? 'Finish signing in, in your browser.' : 'Pinbox can run claude setup-token and save its token for you.'}
      {#snippet actions()}
        <Button small busy={signIn.busy} onclick={signIn.run}>Sign in to Claude</Button>
      {/snippet}
    </Callout>
  {/if}
  <TextField label="Variable" mono hint="Any name, such as OPENAI_API_KEY. Its old value is replaced." bind:value={name} />
  <TextField label="Token" type="password" data-autofocus bind:value />
  <FaultView fault={paste.fault ?? signIn.fault} />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={paste.busy}>Save token</Button>
  {/snippet}
</Dialog>
