import { accessSync, constants } from 'node:fs'
import { delimiter, join } from 'node:path'
import { defineConfig } from '@playwright/test'

function findChromium(): string {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  for (const path of (process.env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)))) {
    try {
      accessSync(path, constants.X_OK)
      return path
    } catch {
      continue
    }
  }
  throw new Error('Chromium is not on PATH. Install it with `make setup`, or set CHROMIUM to its path.')
}

// Run inside a lab, after `npm run build`: `make test-frontend` does both.
export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/harness/build.ts',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    viewport: { width: 800, height: 560 },
    actionTimeout: 30_000,
    contextOptions: { reducedMotion: 'reduce' },
    permissions: ['clipboard-read', 'clipboard-write'],
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: process.env.CHROMIUM ?? findChromium(), args: ['--disable-gpu', '--disable-quic'] },
  },
})
