<!-- Says that the pinned ref has moved. It asks when shown and when the window gets the focus, never on a timer. -->
<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity'
  import type { work } from '../../bridge'

  const freshMillis = 60_000
  const answers = new SvelteMap<string, { drift: work.Drift; at: number; transfers: number }>()
  /** The drift that the user has waved away, by sandbox. */
  const dismissed = new SvelteMap<string, string>()
</script>

<script lang="ts">
  import GitCommitHorizontal from '@lucide/svelte/icons/git-commit-horizontal'
  import X from '@lucide/svelte/icons/x'
  import { untrack } from 'svelte'
  import { call } from '../../bridge'
  import { attempt, Button, Callout, CopyButton, count, IconButton, Task } from '../../ui'
  import { visible } from '../../ui/visible'
  import { shortCommit } from '../sandboxes/pin'
  import type { Sandbox } from '../sandboxes/sandbox'
  import { transfers } from './actions.svelte'
  import { lifetime } from './lifetime'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const signal = lifetime()
  const drift = $derived(answers.get(sandbox.id)?.drift)
  const subject = $derived(`${drift?.standing} ${drift?.commit}`)

  async function check() {
    const [last, done] = [answers.get(sandbox.id), transfers.done]
    if (last?.transfers === done && Date.now() - last.at < freshMillis) return
    // Being offline is not worth a notice.
    const drift = await call('getDrift', { name: sandbox.id }, { signal }).catch(() => undefined)
    if (drift && done === transfers.done) answers.set(sandbox.id, { drift, at: Date.now(), transfers: done })
  }

  const pull = new Task(() =>
    attempt(async () => {
      await call('pull', { name: sandbox.id })
      transfers.done++
    }),
  )

  $effect(() => {
    void transfers.done
    void untrack(check)
  })
</script>

<svelte:window onfocus={check} />

{#if drift && !['current', 'merged'].includes(drift.standing) && dismissed.get(sandbox.id) !== subject}
  <Callout icon={GitCommitHorizontal}>
    {#if drift.standing === 'gone'}
      <strong>{sandbox.short_ref}</strong> no longer exists. The sandbox keeps its commit.
    {:else if drift.standing === 'moved'}
      <strong>{sandbox.short_ref}</strong> has moved past the pin, to <code>{shortCommit(drift.commit)}</code>.
    {:else}
      <strong>{visible(drift.ref)}</strong> has {count(drift.unmerged, 'commit')} to merge. Run <code>{visible(drift.merge)}</code> inside.
    {/if}
    {#snippet actions()}
      {#if drift.standing === 'moved'}<Button small busy={pull.busy} onclick={pull.run}>Pull</Button>{/if}
      {#if drift.standing === 'fetched'}<CopyButton text={drift.merge} label="Copy command" />{/if}
      <IconButton small icon={X} label="Dismiss" onclick={() => dismissed.set(sandbox.id, subject)} />
    {/snippet}
  </Callout>
{/if}
