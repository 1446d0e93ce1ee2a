<script lang="ts">
  import { applying, type Sandbox, type SandboxPart } from '../features/sandboxes/sandbox'

  let { parts, sandbox }: { parts: SandboxPart[]; sandbox: Sandbox } = $props()
</script>

{#each applying(parts, sandbox) as part (part)}<part.view.component {sandbox} />{/each}
