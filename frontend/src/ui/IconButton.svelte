<script lang="ts">
  import type { ComponentProps } from 'svelte'
  import Button from './Button.svelte'
  import { formatKeys } from './keys'
  import type { Icon } from './types'

  let { label, keys, ...rest }: ComponentProps<typeof Button> & { label: string; icon: Icon } = $props()
</script>

<Button variant="ghost" aria-label={label} title={keys ? `${label} (${formatKeys(keys)})` : label} {...rest} />
