<script lang="ts">
  import type { Line } from './rows'
  import { spansOf } from './spans'

  let { line }: { line: Line } = $props()
  const tags = { added: 'ins', removed: 'del', context: 'span' }
  const signs = { added: '+', removed: '−', context: '' }
</script>

<!-- Numbers and signs are attributes, so that a copied selection is only code. -->
<div class="line {line.kind}">
  <span class="number" data-text={line.oldNumber}></span>
  <span class="number" data-text={line.newNumber}></span>
  <span class="sign" data-text={signs[line.kind]}></span>
  <svelte:element this={tags[line.kind]} class="code"
    >{#each spansOf(line) as span, i (i)}<span class={span.style}>{span.text}</span>{/each}</svelte:element
  >
</div>

<style>
  .line {
    display: grid;
    grid-template-columns: 6ch 6ch 3ch minmax(0, 1fr);
    min-height: 20px;
    font: var(--text-small) / 20px var(--font-mono);
  }
  .added {
    --tint: var(--success);
    background: var(--success-soft);
  }
  .removed {
    --tint: var(--danger);
    background: var(--danger-soft);
  }
  [data-text]::before {
    content: attr(data-text);
  }
  .number {
    color: var(--text-muted);
    text-align: end;
  }
  .sign {
    color: var(--tint);
    text-align: center;
  }
  .code {
    padding-right: 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    tab-size: 4;
    text-decoration: none;
    -webkit-user-select: text;
    user-select: text;
    cursor: text;
  }
  .changed {
    border-radius: 2px;
    background: color-mix(in srgb, var(--tint) 24%, transparent);
  }
  .unseen {
    margin: 0 2px;
    padding: 0 4px;
    border: 1px solid var(--warning);
    border-radius: var(--radius-small);
    background: var(--warning-soft);
    color: var(--warning);
    font-size: 10px;
  }
</style>
