<script lang="ts" module>
  import { Lazy } from './lazy.svelte'

  const dropDown = new Lazy(() => import('./MenuItems.svelte'))
</script>

<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down'
  import Ellipsis from '@lucide/svelte/icons/ellipsis'
  import type { HTMLButtonAttributes } from 'svelte/elements'
  import Button from './Button.svelte'
  import IconButton from './IconButton.svelte'
  import type { MenuItem } from './types'

  interface Props {
    label: string
    items: MenuItem[]
    /** Shows the label on the button, in place of an icon. */
    labelled?: boolean
  }

  let { label, items, labelled }: Props = $props()
  let trigger: HTMLElement | undefined = $state()
  let open = $state(false)

  const opener: HTMLButtonAttributes = $derived({
    'aria-haspopup': 'menu',
    'aria-expanded': open,
    onclick: () => (open = !open),
    onkeydown: (event) => event.key === 'ArrowDown' && (event.preventDefault(), (open = true)),
  })
  const keep = (button: HTMLElement) => void (trigger = button)
</script>

{#if labelled}
  <Button {...opener} {@attach keep}><span class="row">{label}<ChevronDown size={14} /></span></Button>
{:else}
  <IconButton {...opener} {@attach keep} icon={Ellipsis} {label} />
{/if}
{#if trigger}<dropDown.component {label} {items} {trigger} bind:open />{/if}
