<script lang="ts">
  import { untrack } from 'svelte'
  import type { Link } from '../../bridge'
  import { Dialog } from '../../ui'
  import CreateForm from './CreateForm.svelte'
  import { Draft } from './draft.svelte'
  import RefPicker from './RefPicker.svelte'
  import SourcePicker from './SourcePicker.svelte'

  /** source skips the picker. A link does too, and is not trusted. */
  let { source, link, onclose }: { source?: string; link?: Link; onclose: () => void } = $props()
  let draft = $state.raw(untrack(() => new Draft(onclose, source, link)))
  let picking: 'source' | 'ref' | undefined = $state()
  let query = $state('')

  function back() {
    if (picking && draft.source) picking = undefined
    else onclose()
  }
</script>

<Dialog title="New sandbox" bare width={580} onclose={back} keepOnOutsideClick={draft.source !== undefined} onsubmit={draft.submit}>
  {#if picking === 'ref' && draft.source}
    <RefPicker source={draft.source.text} onpick={({ ref }) => (draft.chooseRef(ref), (picking = undefined))} oncancel={back} />
  {:else if picking || !draft.source}
    <SourcePicker bind:query onpick={(picked) => (draft.chooseSource(picked), (picking = undefined))} oncancel={onclose} />
  {:else}
    <CreateForm bind:draft source={draft.source} onchange={(what) => (picking = what)} {onclose} />
  {/if}
</Dialog>
