// Shortcuts are written as "Mod+Shift+N" or "g". Mod is ⌘ on a Mac and Ctrl elsewhere.
export const mac = navigator.platform.startsWith('Mac')

const shared = { Enter: '↵', Escape: 'Esc', ArrowUp: '↑', ArrowDown: '↓' }
const symbols: Record<string, string> = mac
  ? { ...shared, Mod: '⌘', Shift: '⇧', Alt: '⌥', Backspace: '⌫' }
  : { ...shared, Mod: 'Ctrl' }

export function formatKeys(keys: string): string {
  return keys
    .split('+')
    .map((key) => symbols[key] ?? (key.length === 1 ? key.toUpperCase() : key))
    .join(mac ? '' : '+')
}

/** Whether event presses keys. A shortcut without Mod or Alt never matches while the user types. */
export function pressed(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.split('+')
  const mod = parts.includes('Mod')
  const alt = parts.includes('Alt')
  if (event.isComposing || (!mod && !alt && isTyping(event))) return false
  return (
    event.key?.toLowerCase() === parts.at(-1)?.toLowerCase() &&
    event.metaKey === (mod && mac) &&
    event.ctrlKey === (mod && !mac) &&
    event.altKey === alt &&
    event.shiftKey === parts.includes('Shift')
  )
}

function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.matches('input:not([type=checkbox]), textarea, select')
}
