import { svelte } from '@sveltejs/vite-plugin-svelte'
import { svelteTesting } from '@testing-library/svelte/vite'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  plugins: [svelte(), svelteTesting()],
  // public/.gitkeep is copied into dist, so that a build leaves go:embed its placeholder.
  build: {
    // An inlined asset is a data: URL, which the content security policy refuses.
    assetsInlineLimit: 0,
    target: ['safari16', 'chrome110'],
    reportCompressedSize: false,
  },
  test: {
    environment: 'jsdom',
    include: ['src/**/*.test.ts'],
    setupFiles: ['src/testing/setup.ts'],
    // Compiling the kit once, not once for each file, is most of the suite's time.
    isolate: false,
    maxWorkers: 1,
    testTimeout: 30_000,
  },
})
