<script lang="ts">
  import type { Snippet } from 'svelte'
  import { attempt, FaultView, formatMillis, Section } from '../../ui'
  import { retry } from './actions.svelte'
  import Log from './Log.svelte'
  import Question from './Question.svelte'
  import Receipt from './Receipt.svelte'
  import { isBuilding, isMissingPart, isUnfinished, timeTaken, type Sandbox } from './sandbox'
  import Steps from './Steps.svelte'

  /** children are other features' sections. */
  let { sandbox, children }: { sandbox: Sandbox; children?: Snippet } = $props()
  const made = $derived(!isBuilding(sandbox) && !isUnfinished(sandbox))
  const warnings = $derived(sandbox.warnings.filter((warning) => !isMissingPart(warning)))
  const stepFailed = $derived(sandbox.steps.some(({ state }) => state === 'failed'))
</script>

{#snippet failure()}
  <FaultView
    fault={sandbox.failure}
    tone={sandbox.failure?.kind === 'cancelled' || sandbox.status === 'unreachable' ? 'warning' : 'danger'}
    onretry={isUnfinished(sandbox) ? () => attempt(() => retry(sandbox)) : undefined}
  />
{/snippet}

<div class="page">
  {#if sandbox.question}<Question name={sandbox.id} question={sandbox.question} />{/if}
  {#if !made || stepFailed}
    <div class="stack"><Steps steps={sandbox.steps} {failure} /></div>
  {/if}
  {#if made}
    {#if warnings.length || (sandbox.failure && !stepFailed)}
      <div class="stack">
        {#if !stepFailed}{@render failure()}{/if}
        {#each warnings as warning, index (index)}<FaultView fault={warning} tone="warning" />{/each}
      </div>
    {/if}
    {@render children?.()}
    <Receipt {sandbox} />
    {#if sandbox.steps.length && !stepFailed}
      <Section title="Ready in {formatMillis(timeTaken(sandbox.steps))}"><Steps steps={sandbox.steps} /></Section>
    {/if}
  {:else}
    <Log id={sandbox.id} />
  {/if}
</div>
