<script lang="ts">
  import ShieldAlert from '@lucide/svelte/icons/shield-alert'
  import { call, type box } from '../../bridge'
  import { Button, Callout, FaultView, Task } from '../../ui'
  import { visible } from '../../ui/visible'

  let { name, question }: { name: string; question: box.Question } = $props()
  let choice = $derived(question.items[0])
  const answer = new Task((given: box.Answer) => call('answerQuestion', { name, question: question.id, answer: given }))
  // The second half of a double click may land on the next question, which the user has not read.
  const approve = (event: MouseEvent) => event.detail < 2 && answer.run({ approved: true })
</script>

<Callout tone={question.choose ? 'accent' : 'warning'} icon={question.choose ? undefined : ShieldAlert} title={question.title}>
  <div class="stack">
    {#if question.choose}
      <div role="radiogroup" aria-label={question.title}>
        {#each question.items as item (item)}
          <label class="row"><input type="radio" value={item} bind:group={choice} /><code class="wrap">{visible(item)}</code></label>
        {/each}
      </div>
      <div class="row"><Button variant="primary" busy={answer.busy} onclick={() => answer.run({ choice })}>Continue</Button></div>
    {:else}
      <ul class="card" aria-label="Requests">
        {#each question.items as item, index (index)}<li class="mono wrap">{visible(item)}</li>{/each}
      </ul>
      <div class="row">
        <Button disabled={answer.busy} onclick={() => answer.run({})}>{question.kind === 'hook' ? 'Do not run it' : 'Continue without'}</Button>
        <Button disabled={answer.busy} onclick={approve}>Approve</Button>
      </div>
    {/if}
    <FaultView fault={answer.fault} />
  </div>
</Callout>

<style>
  .stack { margin: 8px 0 4px; }
  ul { background: var(--bg); }
  li { white-space: pre-wrap; }
  label { padding: 2px 0; }
  input { margin: 0; }
</style>
