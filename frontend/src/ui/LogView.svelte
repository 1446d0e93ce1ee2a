<!-- Program output as plain text. It follows the end until the user scrolls up. -->
<script lang="ts">
  let { text, label = 'Log' }: { text: string; label?: string } = $props()
  let element: HTMLElement
  let following = true

  $effect(() => {
    if (text && following) element.scrollTop = element.scrollHeight
  })
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
<pre
  bind:this={element}
  role="log"
  aria-label={label}
  aria-live="off"
  tabindex="0"
  onscroll={() => (following = element.scrollHeight - element.scrollTop - element.clientHeight < 24)}>{text}</pre>

<style>
  pre {
    flex: 1;
    min-height: 0;
    padding: 8px 12px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-large);
    background: var(--bg-sunken);
    line-height: 18px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
