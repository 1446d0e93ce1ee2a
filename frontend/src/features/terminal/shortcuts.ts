import { native } from '../../bridge'
import { mac, pressed, runCommand } from '../../ui'
import type { Session } from './session.svelte'

/** Ctrl and a letter belong to the shell, so all but a Mac add Shift. */
const chord = (letter: string) => (mac ? `Mod+${letter}` : `Mod+Shift+${letter}`)

export const keys = { add: 'Mod+Shift+T', close: 'Mod+Shift+W', copy: chord('C'), paste: chord('V') }

const actions: [string, (session: Session) => unknown][] = [
  [keys.add, ({ tabs }) => tabs.add()],
  [keys.close, (session) => session.tabs.close(session)],
  [keys.copy, (session) => session.copy()],
  [keys.paste, (session) => session.paste()],
  [chord('K'), () => runCommand('palette')],
  ['Mod+PageDown', ({ tabs }) => tabs.step(1)],
  ['Mod+PageUp', ({ tabs }) => tabs.step(-1)],
]

/** Acts on a key that is not for the shell, and reports whether it was one. */
export function shortcut(event: KeyboardEvent, session: Session): boolean {
  // A browser pastes by itself, and would ask for permission if we did. Digits choose a sandbox's tab.
  if ((!native.desktop && pressed(event, keys.paste)) || (/^\d$/.test(event.key) && pressed(event, `Mod+${event.key}`))) return true
  const action = actions.find(([combination]) => pressed(event, combination))?.[1]
  if (action && event.type === 'keydown') {
    event.preventDefault()
    action(session)
  }
  return action !== undefined
}
