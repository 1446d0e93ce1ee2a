import { expect, inspect, test } from './harness'

test('a starred repository comes first in the picker', async ({ page, open }) => {
  await open()
  await page.getByRole('button', { name: 'New sandbox' }).first().click()
  const options = page.getByRole('listbox', { name: 'Repositories' }).getByRole('option')
  const name = (await options.nth(3).innerText()).split('\n')[0]!
  await options.nth(3).click()
  const star = page.getByRole('dialog').getByRole('button', { name: 'Favourite repository' })
  await star.click()
  await expect(star).toHaveAttribute('aria-pressed', 'true')

  await page.keyboard.press('r')
  await expect(options.first()).toContainText(name)
  await expect(options.first().getByRole('img', { name: 'Favourite' })).toBeVisible()
  await inspect(page, 'favourites')

  await options.first().click()
  await star.click()
  await expect(star).toHaveAttribute('aria-pressed', 'false')
})
