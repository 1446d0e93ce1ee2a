<!-- Creates a file in the config folder from a template, and opens it. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { call, type profile } from '../../bridge'
  import { attempt, Button, Dialog, FaultView, Task, TextField } from '../../ui'

  interface Props {
    title: string
    folder: profile.Folder
    suggestion: string
    oncreated: (name: string) => unknown
    onclose: () => void
  }

  let { title, folder, suggestion, oncreated, onclose }: Props = $props()
  let name = $state(untrack(() => suggestion))

  const create = new Task(async () => {
    const file = await call('createConfigFile', { folder, name })
    await oncreated(file.name)
    onclose()
    void attempt(() => call('openConfigFile', file))
  })
</script>

<Dialog {title} description="It goes in {folder}/ in the config folder, and opens in your text editor." {onclose} onsubmit={create.run}>
  <TextField label="File name" mono bind:value={name} />
  <FaultView fault={create.fault} />
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={create.busy}>Create and open</Button>
  {/snippet}
</Dialog>
