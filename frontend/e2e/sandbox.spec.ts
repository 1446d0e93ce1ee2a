import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inspect, select, test } from './harness'

test('a sandbox made in a terminal appears, and its work survives a fork, a rebuild and a delete', async ({ page, open, world }) => {
  const main = page.getByRole('main')
  const dialog = page.getByRole('dialog')
  const shows = (status) => expect(main.locator('header').getByRole('status')).toHaveText(status)
  async function choose(action) {
    await main.getByRole('button', { name: 'More actions' }).click()
    await page.getByRole('menuitem', { name: action }).click()
  }

  await open()
  await world.pinbox('create', 'acme/docs', '--name', 'manual')
  await world.shell('manual', 'echo kept > notes.txt; sudo touch /opt/installed')
  await select(page, 'manual')

  await choose('Fork…')
  await dialog.getByRole('textbox', { name: 'Name' }).fill('manual-copy')
  await page.keyboard.press('Enter')
  await expect(main.getByRole('heading', { name: 'manual-copy' })).toBeVisible()
  await shows('Running')
  await choose('Stop')
  await shows('Stopped')

  await choose('Delete…')
  await expect(dialog.getByRole('list', { name: 'Unsaved work' })).toContainText('notes.txt')
  await inspect(page, 'delete')
  await dialog.getByRole('button', { name: 'Delete anyway' }).click()
  await page.getByRole('navigation').getByRole('button', { name: 'Recently deleted' }).click()
  await main.getByRole('button', { name: 'Restore manual-copy' }).click()
  await shows('Running')
  expect(await world.shell('manual-copy', 'cat notes.txt')).toBe('kept\n')

  await select(page, 'manual')
  await choose('Rebuild…')
  await expect(dialog.getByRole('list', { name: 'Dropped changes' })).toContainText('/opt')
  await dialog.getByRole('button', { name: 'Rebuild' }).click()
  await expect(main.getByRole('listitem').filter({ hasText: 'Replace the container' }).getByRole('img', { name: 'done' })).toBeAttached()
  expect(await world.shell('manual', 'cat notes.txt; ls /opt')).toBe('kept\n')
})

test('a first run with no sign-in and no Docker says what to do', async ({ page, open }) => {
  const folder = mkdtempSync(join(tmpdir(), 'pinbox-first-run-'))
  await open({ PINBOX_HOME: folder, GH_CONFIG_DIR: folder, DOCKER_HOST: `unix://${folder}/docker.sock` })
  const checks = page.getByRole('list', { name: 'Checks' })
  await expect(checks).toContainText('gh auth login')
  await expect(checks.getByRole('listitem').filter({ hasText: 'Docker' }).getByRole('img', { name: 'failed' })).toBeVisible()
  await inspect(page, 'first-run')
  rmSync(folder, { recursive: true })
})
