<script lang="ts">
  import Button from './Button.svelte'
  import Dialog from './Dialog.svelte'

  interface Props {
    title: string
    text: string
    /** The things concerned, such as what would be lost. */
    details?: string[]
    /** The button's verb. */
    action: string
    danger?: boolean
    onagree: () => void
    onclose: () => void
  }

  let { title, text, details = [], action, danger, onagree, onclose }: Props = $props()

  function agree() {
    onagree()
    onclose()
  }
</script>

{#snippet list()}
  <ul class="card">
    {#each details as detail, index (index)}<li class="wrap">{detail}</li>{/each}
  </ul>
{/snippet}

<Dialog {title} description={text} {onclose} onsubmit={agree} children={details.length ? list : undefined}>
  {#snippet footer()}
    <Button onclick={onclose} data-autofocus={danger || undefined}>Cancel</Button>
    <Button type="submit" variant={danger ? 'danger' : 'primary'} data-autofocus>{action}</Button>
  {/snippet}
</Dialog>
