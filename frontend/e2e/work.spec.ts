import { existsSync } from 'node:fs'
import { expect, inspect, select, test } from './harness'

test('work is read, pushed with a pull request, and exported', async ({ page, open, world }) => {
  await world.pinbox('create', 'acme/storefront', '--name', 'discounts')
  await open()
  await select(page, 'discounts', 'Changes')
  await expect(page.getByRole('heading', { name: 'No changes' })).toBeVisible()
  await inspect(page, 'changes-empty')

  await world.shell(
    'discounts',
    `sed -i 's/sum += $2/sum += $2 * $3/' total.sh; git mv docs/cart.md docs/basket.md; git commit -qam 'Count the quantity'
     printf '<img src=x onerror=alert(1)> \\342\\200\\256\\n' >>README.md; printf '\\0' >logo.png; rm test.sh
     mkdir var; seq 60000 >var/a-long.txt; for i in $(seq 10 29); do seq -f "$i-%g" 9000 >var/part-$i.txt; done`,
  )
  await page.getByRole('button', { name: 'Refresh' }).click()
  const diff = page.getByRole('region', { name: 'Diff' })
  await expect(diff.getByRole('insertion').first()).toHaveText('<img src=x onerror=alert(1)> U+202E')
  await expect(diff.getByText('Binary file, 1 B')).toBeVisible()
  await inspect(page, 'changes-narrow')

  await page.setViewportSize({ width: 1280, height: 800 })
  await page.getByRole('button', { name: '1 commit' }).click()
  await expect(page.getByRole('list', { name: 'Commits' })).toContainText('Count the quantity')
  await inspect(page, 'changes')
  const files = page.getByRole('navigation', { name: 'Changed files' })
  await files.getByRole('button', { name: 'a-long.txt' }).click()
  await diff.getByRole('button', { name: 'Show 60,000 changed lines' }).click()
  await expect(diff.getByText('12', { exact: true })).toBeInViewport()
  await files.getByRole('button', { name: 'part-25.txt' }).click()
  await expect(diff.getByText('25-1', { exact: true })).toBeInViewport()
  expect(await diff.getByRole('insertion').count()).toBeLessThan(100)

  await world.shell('discounts', 'rm -r var')
  await page.getByRole('button', { name: 'Push…' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByLabel('Branch')).toHaveValue('discounts')
  await expect(dialog.getByRole('button', { name: 'Commit and push' })).toBeDisabled()
  await dialog.getByLabel('Commit message').fill('Add a logo')
  await dialog.getByRole('switch', { name: 'Open a pull request into main' }).check()
  await inspect(page, 'push')
  await dialog.getByRole('button', { name: 'Commit and push' }).click()
  await expect(page.getByText(/Opened pull request #\d+/)).toBeVisible()
  expect(await world.pinbox('branches', 'acme/storefront')).toContain((await world.shell('discounts', 'git rev-parse HEAD')).slice(0, 7))
  await expect(page.getByRole('button', { name: '2 commits' })).toBeVisible()

  await page.getByRole('button', { name: 'Export…' }).click()
  await dialog.getByLabel('Format').selectOption('Patch')
  await dialog.getByRole('button', { name: 'Export' }).click()
  expect(existsSync(await dialog.getByText(/^\/.*\.patch$/).innerText())).toBe(true)
  await inspect(page, 'export')
  await world.pinbox('rm', 'discounts')
})

test('a pull request shows its own diff, its drift, and why a push is refused', async ({ page, open, world }) => {
  await world.pinbox('create', 'acme/storefront#1', '--name', 'review')
  await open()
  await select(page, 'review', 'Changes')
  await expect(page.getByRole('region', { name: 'Diff' }).getByRole('insertion')).toContainText('sum += $2 * $3')
  await inspect(page, 'changes-pull-request')
  await page.getByRole('button', { name: 'Sandbox', exact: true }).click()
  await expect(page.getByRole('heading', { name: 'No changes' })).toBeVisible()

  await world.shell('review', 'git commit -q --allow-empty -m First')
  await world.pinbox('push', 'review', '--branch', 'moving')
  await world.pinbox('create', 'acme/storefront@moving', '--name', 'behind')
  await world.shell('review', 'git commit -q --allow-empty -m Second')
  await world.pinbox('push', 'review')
  await world.shell('behind', 'git commit -q --allow-empty -m Mine')
  await select(page, 'behind', 'Changes')
  await expect(page.getByText('moving has moved past the pin')).toBeVisible()
  await inspect(page, 'drift')

  const dialog = page.getByRole('dialog')
  await page.getByRole('button', { name: 'Push…' }).click()
  await expect(dialog.getByRole('switch', { name: 'Force' })).not.toBeChecked()
  await dialog.getByRole('button', { name: 'Push', exact: true }).click()
  await expect(dialog.getByRole('alert')).toContainText('moving has commits that the sandbox lacks')
  await inspect(page, 'push-refused')
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: 'Pull…' }).click()
  await inspect(page, 'pull')
  await page.keyboard.press('Enter')
  await expect(dialog.getByText('git merge origin/moving')).toBeVisible()
  await page.keyboard.press('Escape')
  await expect(page.getByText('origin/moving has 1 commit to merge')).toBeVisible()
  await world.pinbox('rm', '--force', 'review', 'behind')
})
