import { expect, inspect, select, test } from './harness'

test('a few letters and Enter twice make a sandbox at the commit shown', async ({ page, open, world }) => {
  await open()
  const sheet = page.getByRole('dialog', { name: 'New sandbox' })
  await page.keyboard.press('ControlOrMeta+n')
  await expect(sheet.getByRole('option', { name: /acme\/storefront.*Private/ })).toBeVisible()
  await expect(sheet.getByRole('option', { name: /acme\/design-system.*Internal/ })).toBeVisible()
  await expect(sheet.getByRole('option', { name: /acme\/docs.*Public/ })).toBeVisible()
  await inspect(page, 'picker')

  await page.keyboard.type('infra')
  await page.keyboard.press('Enter')
  const source = sheet.getByRole('group', { name: 'Source' })
  await expect(source).toContainText('acme/infrastructure · trunk →')
  const commit = await source.locator('code').getAttribute('title')
  await inspect(page, 'create')
  await page.keyboard.press('Enter')

  const main = page.getByRole('main')
  await expect(main.getByRole('heading', { name: 'infrastructure-trunk' })).toBeVisible()
  await expect(main.getByText('Running', { exact: true })).toBeVisible({ timeout: 90_000 })
  await expect(main.getByText('Verified')).toBeVisible()
  expect(await world.shell('infrastructure-trunk', 'git rev-parse HEAD')).toBe(`${commit}\n`)
  await inspect(page, 'overview')
})

test('the ref picker takes a pull request, a tag and a mistake', async ({ page, open }) => {
  await open()
  const sheet = page.getByRole('dialog', { name: 'New sandbox' })
  const opener = page.getByRole('navigation').getByRole('button', { name: 'New sandbox' })
  await opener.click()
  await sheet.getByRole('combobox').fill('https://github.com/acme/storefront/tree/feature/gift-cards/docs')
  await page.keyboard.press('Enter')
  await expect(sheet.getByRole('group', { name: 'Source' })).toContainText('acme/storefront · feature/gift-cards →')

  await page.keyboard.press('b')
  await expect(sheet.getByRole('option', { selected: true })).toContainText('main')
  await expect(sheet.getByRole('option', { name: /#1 Count the quantity/ })).toBeVisible()
  await inspect(page, 'refs')
  await page.keyboard.type('quantity')
  await page.keyboard.press('Enter')
  await expect(sheet.getByRole('combobox', { name: 'Workflow' })).toHaveValue('review')

  for (const [typed, shown] of [['v1.0.0', 'acme/storefront · v1.0.0 →'], ['no-such-branch', 'no-such-branch']]) {
    await page.keyboard.press('b')
    await page.keyboard.type(typed)
    await page.keyboard.press('Enter')
    await expect(sheet).toContainText(shown)
  }
  await expect(sheet.getByRole('alert')).toBeVisible()
  await expect(sheet.getByRole('button', { name: 'Create' })).toBeDisabled()
  await inspect(page, 'create-failing')

  await page.keyboard.press('Escape')
  await expect(sheet).toBeHidden()
  await expect(opener).toBeFocused()
})

test('keys typed before the dialogs have loaded are not lost', async ({ page, open }) => {
  let release = () => {}
  const held = new Promise<void>((resolve) => (release = resolve))
  await page.route('**/assets/rest-*.js', (route) => held.then(() => route.continue()))
  await open()
  await page.keyboard.press('ControlOrMeta+n')
  await page.keyboard.type('acme/designx')
  await page.keyboard.press('Backspace')
  await expect(page.getByRole('dialog')).toBeHidden()
  release()
  await page.keyboard.type('-system')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog').getByRole('group', { name: 'Source' })).toContainText('acme/design-system ·')
})

test('menus, tabs and the terminal follow the keyboard', async ({ page, open, world }) => {
  await world.pinbox('create', 'acme/docs', '--name', 'keys')
  await open()
  await select(page, 'keys')
  const [more, menu] = [page.getByRole('button', { name: 'More actions' }), page.getByRole('menu')]
  for (const [opens, closes] of [['Enter', 'Escape'], ['ArrowDown', 'Tab']] as const) {
    await more.press(opens)
    await expect(menu.getByRole('menuitem').first()).toBeFocused()
    await page.keyboard.press(closes)
    await expect(menu).toBeHidden()
    await expect(closes === 'Tab' ? page.getByRole('button', { name: 'Copy commit', exact: true }) : more).toBeFocused()
  }
  await more.click()
  await inspect(page, 'menu')
  await more.click()
  await expect(menu).toBeHidden()

  await page.getByRole('tab', { name: 'Overview' }).press('ArrowRight')
  const shell = page.getByRole('textbox', { name: 'Terminal input' })
  await expect(shell).toBeAttached()
  await expect(page.getByRole('tab', { name: 'Terminal', selected: true })).toBeFocused()
  await page.keyboard.press('Home')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(shell).toBeFocused()
})
