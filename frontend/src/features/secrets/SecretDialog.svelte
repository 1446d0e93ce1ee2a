<!-- Adds a secret, or replaces the value of one. A value only ever travels to the keyring. -->
<script lang="ts">
  import { call } from '../../bridge'
  import { Button, Dialog, FaultView, Task, TextField } from '../../ui'

  interface Props {
    /** The secret to replace, if any. */
    replacing?: string
    /** The names in use, which a new secret must not overwrite. */
    taken?: string[]
    onsaved: (name: string) => unknown
    onclose: () => void
  }

  let { replacing, taken = [], onsaved, onclose }: Props = $props()
  let name = $state('')
  let value = $state('')
  const clashes = $derived(taken.some((other) => other.toLowerCase() === name.trim().toLowerCase()))

  const save = new Task(async () => {
    if (clashes) return
    const saved = await call('setSecret', { name: replacing ?? name.trim(), value })
    await onsaved(saved.name)
    onclose()
  })
</script>

<Dialog
  title={replacing ? `Set ${replacing}` : 'New secret'}
  description="It is kept in this machine's keyring and cannot be shown again."
  {onclose}
  onsubmit={save.run}
>
  {#if !replacing}
    <TextField label="Name" placeholder="work-gitlab" error={clashes ? 'A secret with this name exists.' : undefined} bind:value={name} />
  {/if}
  <TextField label="Value" type="password" hint="An access token that can read the repositories." bind:value />
  <FaultView fault={save.fault} />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={save.busy}>Save secret</Button>
  {/snippet}
</Dialog>
