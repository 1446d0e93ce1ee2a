<!-- An amount, where an empty field is zero. -->
<script lang="ts">
  import { amountHint, parseAmount, TextField } from '../../ui'

  let { label, placeholder, amount, onchange }: { label: string; placeholder: string; amount: number; onchange: (amount: number) => void } = $props()
  let text = $derived(amount ? String(Number(amount.toFixed(3))) : '')
  let error = $state('')

  function take() {
    const typed = parseAmount(text)
    error = typed === undefined ? amountHint : ''
    if (typed !== undefined) onchange(typed)
  }
</script>

<TextField {label} {placeholder} {error} inputmode="decimal" bind:value={text} onchange={take} />
