// xterm.js, set up for output that cannot be trusted. It is loaded with the first terminal.
// It has no clipboard add-on, so no escape sequence reads or writes the clipboard.
import { FitAddon } from '@xterm/addon-fit'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { Terminal, type ITheme } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { on } from 'svelte/events'

const scrollback = 10_000
const colours = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white']

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim()

function theme(): ITheme {
  const ansi = colours.flatMap((name) => [
    [name, token(`ansi-${name}`)],
    [`bright${name.replace(/^./, (first) => first.toUpperCase())}`, token(`ansi-bright-${name}`)],
  ])
  return {
    ...(Object.fromEntries(ansi) as ITheme),
    background: token('bg'),
    foreground: token('text'),
    cursor: token('text'),
    cursorAccent: token('bg'),
    selectionBackground: token('terminal-selection'),
  }
}

/** onlink is told whether the address was hidden behind other text. */
export function createEmulator(element: HTMLElement, onlink: (url: string, hidden: boolean) => void) {
  const follow = (hidden: boolean) => (event: MouseEvent, url: string) => {
    if (event.ctrlKey || event.metaKey) onlink(url, hidden)
  }
  const terminal = new Terminal({
    allowProposedApi: true, // For the widths of emoji.
    fontFamily: token('font-mono'),
    fontSize: 12,
    lineHeight: 1.2,
    linkHandler: { activate: follow(true) },
    macOptionClickForcesSelection: true,
    minimumContrastRatio: 3,
    scrollback,
    theme: theme(),
  })
  const fitter = new FitAddon()
  terminal.loadAddon(fitter)
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  terminal.loadAddon(new WebLinksAddon(follow(false)))
  terminal.open(element)

  const fit = () => element.clientHeight > 0 && fitter.fit()
  fit()
  const sizes = new ResizeObserver(fit)
  sizes.observe(element)
  const stopTheming = on(matchMedia('(prefers-color-scheme: dark)'), 'change', () => (terminal.options.theme = theme()))

  function dispose() {
    sizes.disconnect()
    stopTheming()
    terminal.dispose()
  }
  return { terminal, dispose }
}
