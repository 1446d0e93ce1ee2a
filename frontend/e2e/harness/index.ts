import { join } from 'node:path'
import { AxeBuilder } from '@axe-core/playwright'
import { test as base, expect, type Page } from '@playwright/test'
import { World } from './world'

export { expect }

interface Fixtures {
  /** Starts the real backend, with env over the world's, and signs the page in to it. */
  open: (env?: Record<string, string>) => Promise<void>
}

interface WorkerFixtures {
  /** More arguments for `lab serve`. A file that sets them with test.use gets a world of its own. */
  labArgs: string[]
  /** Shared by all tests, so each names its own sandboxes and profiles. */
  world: World
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  labArgs: [[], { scope: 'worker', option: true }],
  world: [
    async ({ labArgs }, use) => {
      const world = await World.start(labArgs)
      await use(world)
      await world.stop()
    },
    { scope: 'worker', timeout: 300_000 },
  ],
  open: async ({ page, world }, use) => {
    const errors: string[] = []
    page.on('pageerror', (error) => errors.push(error.stack ?? error.message))
    page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()))
    // A page whose script did not arrive only times out, with no word of why.
    page.on('requestfailed', (request) => console.error('The page did not get', request.url(), request.failure()?.errorText))
    const stops: (() => Promise<void>)[] = []
    await use(async (env = {}) => {
      const { link, stop } = await world.serve(env)
      stops.push(stop)
      await page.goto(link)
      await expect(page.getByRole('navigation', { name: 'Pinbox' })).toBeVisible()
    })
    await Promise.all(stops.map((stop) => stop()))
    expect(errors, 'errors in the page').toEqual([])
  },
})

/** Goes to a sandbox, and a tab of it. The palette finds one that the sidebar has scrolled away. */
export async function select(page: Page, sandbox: string, tab?: string) {
  await page.getByRole('button', { name: 'All commands' }).click()
  await page.getByRole('combobox', { name: 'Search commands' }).fill(`Go to ${sandbox}`)
  await page.getByRole('option', { name: `Go to ${sandbox}`, exact: true }).click()
  await expect(page.getByRole('heading', { name: sandbox, exact: true })).toBeVisible()
  if (tab) await page.getByRole('tab', { name: tab }).click()
}

/** Fails on a serious axe finding, in light or dark. With SCREENSHOTS set to a folder, it saves both there. */
export async function inspect(page: Page, name: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) })
    // Only contrast differs between the two.
    const axe = new AxeBuilder({ page }).setLegacyMode()
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze()
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    const findings = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
    expect.soft(findings, `${name}, ${colorScheme}`).toEqual([])
  }
}
