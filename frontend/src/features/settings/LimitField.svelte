<!-- An amount, where an empty field is zero. -->
<script lang="ts">
  import { TextField } from '../../ui'

  const max = 100_000
  let { label, placeholder, amount, onchange }: { label: string; placeholder: string; amount: number; onchange: (amount: number) => void } = $props()
  let text = $derived(amount ? String(Number(amount.toFixed(3))) : '')
  let error = $state('')

  function take() {
    // A comma before three digits may mean thousands, so it is refused and not guessed at.
    const typed = Number(text.replace(/,(?=\d{1,2}\s*$)/, '.'))
    error = typed >= 0 && typed <= max ? '' : `Give a number up to ${max}, such as 2 or 0.5.`
    if (!error) onchange(typed)
  }
</script>

<TextField {label} {placeholder} {error} inputmode="decimal" bind:value={text} onchange={take} />
