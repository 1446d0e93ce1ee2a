import { tick } from 'svelte'
import { on } from 'svelte/events'

/** Keeps what is typed until ready settles, and then gives it to whatever has the focus. */
export async function typeAhead(ready: Promise<unknown>) {
  const held: KeyboardEvent[] = []
  function hold(event: KeyboardEvent) {
    if (!event.isTrusted) return
    event.preventDefault()
    event.stopImmediatePropagation()
    held.push(event)
  }
  const stop = on(window, 'keydown', hold, { capture: true })
  try {
    await ready
    do {
      await tick()
      // A dialog takes the focus in the frame after it is mounted.
      await new Promise(requestAnimationFrame)
      const event = held.shift()
      if (event) replay(event)
    } while (held.length)
  } finally {
    stop()
  }
}

/** A dispatched event has no default action, so those that matter are done here. */
function replay(event: KeyboardEvent) {
  const target = document.activeElement ?? document.body
  if (!target.dispatchEvent(new KeyboardEvent('keydown', event)) || event.ctrlKey || event.metaKey) return
  if (event.key === 'Enter' && target instanceof HTMLButtonElement) target.click()
  else if (event.key === 'Backspace') document.execCommand('delete')
  else if ([...event.key].length === 1) document.execCommand('insertText', false, event.key)
}
