<script lang="ts">
  import ExternalLink from '@lucide/svelte/icons/external-link'
  import Plug from '@lucide/svelte/icons/plug'
  import { stream, type forward } from '../../bridge'
  import { attempt, Badge, Button, CopyButton, EmptyState, FaultView, Resource, Section, Spinner } from '../../ui'
  import { isRunning, type Sandbox } from '../sandboxes/sandbox'
  import { forwardPort, forwardsOf, openPort } from './forwards.svelte'

  let { sandbox }: { sandbox: Sandbox } = $props()
  const id = $derived(sandbox.id)
  const running = $derived(isRunning(sandbox))

  // The sandbox is watched only while somebody is looking.
  let visibility = $state(document.visibilityState)
  let focused = $state(true)
  let listening: forward.Listener[] | undefined = $state.raw()
  const watch = new Resource((signal) =>
    running && focused && visibility === 'visible'
      ? stream('watchPorts', { name: id }, (ports) => (listening = ports.listening), { signal })
      : undefined,
  )

  const rows = $derived.by(() => {
    const forwards = forwardsOf(id)
    const asked = sandbox.receipt.ports
    const ports = [...(listening ?? []), ...forwards].map((each) => each.port).concat(asked)
    return ports
      .filter((port, index) => ports.indexOf(port) === index)
      .sort((a, b) => a - b)
      .map((port) => ({
        port,
        asked: asked.includes(port),
        listener: listening?.find((each) => each.port === port),
        forwarded: forwards.find((each) => each.port === port),
      }))
  })
</script>

<svelte:document bind:visibilityState={visibility} />
<svelte:window onfocus={() => (focused = true)} onblur={() => (focused = false)} />

{#if !running}
  <EmptyState icon={Plug} title="The sandbox is stopped" text="Start it to see its ports." command="pinbox start {sandbox.name}" />
{:else if watch.fault}
  <div class="page"><FaultView fault={watch.fault} onretry={watch.reload} /></div>
{:else if !listening}
  <div class="page"><p class="row muted"><Spinner /> Looking for ports…</p></div>
{:else if rows.length === 0}
  <EmptyState icon={Plug} title="Nothing is listening" text="Start a server in the sandbox and its port appears here." command="pinbox forward {sandbox.name} 3000" />
{:else}
  <div class="page">
    <Section title="Ports" description="A forwarded port is served on this machine's localhost only, while Pinbox is open.">
      <ul class="card">
        {#each rows as { port, asked, listener, forwarded } (port)}
          <li class="row" aria-label="Port {port}">
            <strong class="mono port">{port}</strong>
            <span class={['truncate', { muted: !listener?.program }]}>{listener ? listener.program || 'Listening' : 'Not listening'}</span>
            {#if asked}<Badge title="The repository asks for this port">devcontainer</Badge>{/if}
            <span class="grow"></span>
            {#if forwarded?.served}
              <code>localhost:{forwarded.served.local}</code>
              <CopyButton text={forwarded.served.url} label="Copy address" />
              <Button small variant="ghost" onclick={forwarded.stop}>Stop</Button>
            {:else}
              <Button small variant="ghost" busy={!!forwarded} onclick={() => attempt(() => forwardPort(id, port))}>Forward</Button>
            {/if}
            <Button small icon={ExternalLink} onclick={() => attempt(() => openPort(id, port))}>Open</Button>
          </li>
        {/each}
      </ul>
    </Section>
  </div>
{/if}

<style>
  .port { flex: none; width: 48px; }
</style>
