import { join } from 'node:path'
import { svelte } from '@sveltejs/vite-plugin-svelte'
import { svelteTesting } from '@testing-library/svelte/vite'
import { defineConfig, type Plugin } from 'vitest/config'

/** Lucide's own component spreads and derives every attribute, which is slow for a screenful of icons. */
const plainIcons: Plugin = {
  name: 'plain-icons',
  enforce: 'pre',
  resolveId: (id, importer) => (id === '../Icon.svelte' && importer?.includes('@lucide') ? join(import.meta.dirname, 'src/ui/Glyph.svelte') : null),
}

export default defineConfig({
  plugins: [plainIcons, svelte(), svelteTesting()],
  // public/.gitkeep is copied into dist, so that a build leaves go:embed its placeholder.
  build: {
    // An inlined asset is a data: URL, which the content security policy refuses.
    assetsInlineLimit: 0,
    target: ['safari16', 'chrome110'],
    reportCompressedSize: false,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      output: {
        // Three scripts: the first screen, the terminal's emulator, and every Lazy.
        codeSplitting: {
          groups: [
            { name: 'first', tags: ['$initial'] },
            { name: 'emulator', test: /xterm|emulator/ },
            { name: 'rest' },
          ],
        },
      },
    },
  },
  test: {
    environment: 'jsdom',
    include: ['src/**/*.test.ts'],
    setupFiles: ['src/testing/setup.ts'],
    pool: 'threads',
    testTimeout: 30_000,
  },
})
