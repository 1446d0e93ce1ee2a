<script lang="ts">
  import Box from '@lucide/svelte/icons/box'
  import { Button, EmptyState, findCommand, runCommand } from '../ui'
</script>

<h1 class="visually-hidden">Pinbox</h1>
<EmptyState
  icon={Box}
  title="Make a sandbox"
  text="Pick any repository and branch that your gh sign-in can see, and get a container at that exact commit. Your token stays outside."
  command="pinbox create OWNER/NAME"
>
  <Button variant="primary" keys={findCommand('new')?.keys} onclick={() => runCommand('new')}>New sandbox</Button>
</EmptyState>
