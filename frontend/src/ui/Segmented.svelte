<!-- A choice among a few views, all in sight. -->
<script lang="ts" generics="Value">
  let { label, options, value = $bindable() }: { label: string; options: { value: Value; label: string }[]; value: Value } = $props()
</script>

<div role="group" aria-label={label}>
  {#each options as option (option.value)}
    <button type="button" aria-pressed={option.value === value} onclick={() => (value = option.value)}>{option.label}</button>
  {/each}
</div>

<style>
  div { display: flex; flex: none; border-radius: var(--radius); background: var(--bg-hover); }
  button { height: 24px; padding: 0 8px; border: 1px solid transparent; border-radius: inherit; color: var(--text-muted); font-weight: 500; }
  button:hover { color: var(--text); }
  [aria-pressed='true'] { border-color: var(--border-strong); background: var(--bg-control); box-shadow: var(--shadow-control); color: var(--text); }
</style>
