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
    pool: 'threads',
    testTimeout: 30_000,
  },
})
