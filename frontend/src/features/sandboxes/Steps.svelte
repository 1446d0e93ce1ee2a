<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleX from '@lucide/svelte/icons/circle-x'
  import type { Snippet } from 'svelte'
  import type { box } from '../../bridge'
  import { formatMillis, Spinner } from '../../ui'

  /** failure is shown on the step that failed or, when none did, after the last. */
  let { steps, failure }: { steps: box.Step[]; failure?: Snippet } = $props()
  let now = $state(Date.now())
  const running = $derived(steps.some((step) => step.state === 'running'))
  const failed = $derived(steps.find((step) => step.state === 'failed'))
  const millis = (step: box.Step) => (step.state === 'running' ? Math.max(0, now - Date.parse(step.started)) : step.millis)

  $effect(() => {
    if (!running) return
    const timer = setInterval(() => (now = Date.now()), 100)
    return () => clearInterval(timer)
  })
</script>

{#if steps.length}
  <ol class="card" aria-label="Steps">
    {#each steps as step, index (index)}
      <li>
        <div class="row">
          <span class="state {step.state}" role="img" aria-label={step.state}>
            {#if step.state === 'running'}<Spinner />{:else if step.state === 'done'}<CircleCheck size={16} />{:else}<CircleX size={16} />{/if}
          </span>
          <span class="title">{step.title}</span>
          <span class="grow truncate muted" title={step.note}>{step.note}</span>
          <span class="time muted">{formatMillis(millis(step))}</span>
        </div>
        {#if failure && step === failed}<div class="failure">{@render failure()}</div>{/if}
      </li>
    {/each}
  </ol>
{/if}
{#if !failed}{@render failure?.()}{/if}

<style>
  .state { display: flex; flex: none; justify-content: center; width: 16px; color: var(--accent-text); }
  .done { color: var(--success); }
  .failed { color: var(--danger); }
  .title { flex: none; }
  .time { flex: none; font-variant-numeric: tabular-nums; }
  .failure { margin: 8px 0 4px 24px; }
</style>
