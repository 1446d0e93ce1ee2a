<script lang="ts">
  import CopyButton from './CopyButton.svelte'
  import { visible } from './visible'

  let { command }: { command: string } = $props()
</script>

<div>
  <code class="wrap">{visible(command)}</code>
  <CopyButton text={command} label="Copy command" />
</div>

<style>
  div {
    display: flex;
    align-items: flex-start;
    gap: 8px;
    width: fit-content;
    max-width: 100%;
    padding: 1px 1px 1px 8px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--bg-sunken);
    color: var(--text);
    text-align: left;
  }
  code { padding: 2px 0; white-space: pre-wrap; }
</style>
