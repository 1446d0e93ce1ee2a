import '@testing-library/jest-dom/vitest'
import { beforeAll } from 'vitest'
import { firstPaint, loadLazyParts } from '../ui/lazy.svelte'

beforeAll(() => Promise.all([firstPaint, loadLazyParts()]), 60_000)

// jsdom lays nothing out. These give virtual lists and popovers a window's worth of room.
globalThis.ResizeObserver = class {
  observe() {}
  unobserve() {}
  disconnect() {}
}
Element.prototype.scrollIntoView = () => {}
Element.prototype.scrollTo = () => {}
Object.defineProperties(HTMLElement.prototype, {
  clientHeight: { configurable: true, value: 600 },
  clientWidth: { configurable: true, value: 800 },
})
