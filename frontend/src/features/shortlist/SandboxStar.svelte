<script lang="ts">
  import type { Sandbox } from '../sandboxes/sandbox'
  import StarButton from './StarButton.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()
</script>

<StarButton repo={sandbox.repo} />
