<!-- A modal sheet, open for as long as it is rendered. The control marked data-autofocus gets the focus. -->
<script lang="ts">
  import { Dialog } from 'bits-ui'
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    description?: string
    width?: number
    /** Leaves the whole surface to the children: no visible title and no padding. */
    bare?: boolean
    /** A stray click must not throw away a form, so this is the default where there is a footer. */
    keepOnOutsideClick?: boolean
    onclose: () => void
    /** Called on Enter in a field, and by a button of type "submit". */
    onsubmit?: () => unknown
    children?: Snippet
    footer?: Snippet
  }

  let { title, description, width = 460, bare, onclose, onsubmit, children, footer, keepOnOutsideClick = !!footer }: Props = $props()
  let form: HTMLFormElement | undefined = $state()

  function focusFirst(event: Event) {
    const first = form?.querySelector<HTMLElement>('[data-autofocus]') ?? form?.querySelector<HTMLElement>('input:enabled')
    if (!first) return
    event.preventDefault()
    first.focus()
  }

  function submit(event: SubmitEvent) {
    event.preventDefault()
    onsubmit?.()
  }
</script>

<Dialog.Root bind:open={() => true, () => onclose()}>
  <Dialog.Portal>
    <Dialog.Overlay class="dialog-scrim" />
    <Dialog.Content
      class="dialog"
      style="width: {width}px"
      preventScroll={false}
      interactOutsideBehavior={keepOnOutsideClick ? 'ignore' : 'close'}
      onOpenAutoFocus={focusFirst}
    >
      <form bind:this={form} novalidate onsubmit={submit}>
        <div class={bare ? 'visually-hidden' : 'heading wrap'}>
          <Dialog.Title level={2} class="dialog-title">{title}</Dialog.Title>
          {#if description}<Dialog.Description class="muted">{description}</Dialog.Description>{/if}
        </div>
        {#if children}<div class={['body stack', { bare }]}>{@render children()}</div>{/if}
        {#if footer}<div class="footer row">{@render footer()}</div>{/if}
      </form>
    </Dialog.Content>
  </Dialog.Portal>
</Dialog.Root>

<style>
  :global {
    .dialog-scrim { position: fixed; inset: 0; z-index: 10; background: var(--scrim); }
    .dialog {
      --top: clamp(24px, 50vh - 280px, 120px);
      position: fixed;
      inset: var(--top) 0 auto;
      z-index: 10;
      display: flex;
      max-width: calc(100vw - 32px);
      max-height: calc(100vh - var(--top) - 24px);
      margin: 0 auto;
      border-radius: 12px;
      outline: none;
      background: var(--bg-raised);
      /* With no GPU, a blur or a rounded clip would be drawn again at each key. */
      box-shadow: 0 0 0 1px var(--border);
      animation: appear 0.12s ease-out;
    }
    .dialog-title { margin-bottom: 4px; font-size: var(--text-heading); font-weight: 600; }
  }
  form { display: flex; flex: 1; flex-direction: column; min-width: 0; }
  .heading { padding: 16px var(--gutter) 8px; }
  .body { min-height: 0; padding: 4px var(--gutter) 16px; overflow: auto; }
  .bare { gap: 0; padding: 0; }
  .footer { justify-content: flex-end; padding: 12px var(--gutter); border-top: 1px solid var(--border); }
  .heading + .footer { margin-top: 8px; }
</style>
