import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inspect, test } from './harness'

test('the profile form, by keyboard, against the real backend', async ({ page, open, world }) => {
  const config = (...names) => join(world.env.PINBOX_HOME, ...names)
  const stored = async () => JSON.parse(await world.pinbox('repo', 'show', 'mobile-app', '--json'))
  mkdirSync(config('secrets'), { recursive: true })
  writeFileSync(config('secrets', 'mobile.env'), 'KEY=env-sentinel\n')
  await open()

  await page.keyboard.press('g')
  await expect(page.getByRole('heading', { name: 'No repositories yet' })).toBeVisible()
  await inspect(page, 'repositories-empty')
  await page.keyboard.press('n')
  const form = page.getByRole('dialog', { name: /Add a repository|Edit/ })
  await expect(form.getByLabel('Git URL')).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(form.getByLabel('Git URL')).toHaveAccessibleDescription(/The git URL is missing/)
  await page.keyboard.type('git@github.com:acme/mobile-app.git')
  await expect(form.getByLabel('Id', { exact: true })).toHaveValue('mobile-app')
  await form.getByRole('combobox', { name: 'Env file' }).selectOption('mobile.env')
  await inspect(page, 'profile')
  await form.getByRole('button', { name: 'Python' }).click()
  await expect(form.getByRole('combobox', { name: 'Image layer' })).toHaveValue('python.Dockerfile')

  await form.getByRole('tab', { name: 'Workflows' }).click()
  await form.getByRole('switch', { name: 'github-peer-reviewed' }).press('Space')
  await inspect(page, 'profile-workflows')
  await page.keyboard.press('Enter')
  await expect(form).toBeHidden()
  expect(await stored()).toMatchObject({
    git_url: 'https://github.com/acme/mobile-app.git',
    env_file: 'mobile.env',
    image_layer_file: 'python.Dockerfile',
    enabled_workflows: ['github-peer-reviewed'],
  })

  await world.pinbox('repo', 'edit', 'mobile-app', '--submodule-credential', 'gitlab.example=work', '--default-base', 'develop')
  await page.evaluate(() => dispatchEvent(new Event('focus')))
  await expect(page.getByRole('option', { name: /mobile-app.*develop/ })).toBeVisible()
  await expect(page.getByRole('listbox', { name: 'Repositories' })).toBeFocused()
  await inspect(page, 'repositories')
  await page.keyboard.press('e')
  await form.getByLabel('Name', { exact: true }).fill('Cancelled')
  await form.getByRole('button', { name: 'Add host' }).click()
  await form.getByLabel('Host 1').fill('https://Git.Example:8443/group')
  await form.getByLabel('Host 2').fill('not a host')
  await page.keyboard.press('Tab')
  await expect(form.getByLabel('Host 2')).toHaveAccessibleDescription(/not a host name/)
  await expect(form.getByText('Saved', { exact: true })).toBeVisible()
  await inspect(page, 'profile-credentials')

  // This world has no keyring.
  await form.getByRole('button', { name: 'Set work' }).click()
  await page.getByLabel('Value').fill('secret-sentinel')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog', { name: 'Set work' }).getByRole('alert')).toContainText('No keyring is running')
  await inspect(page, 'secret-no-keyring')
  await page.keyboard.press('Escape')
  await expect(form.getByRole('button', { name: 'Set work' })).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(form).toBeHidden()
  expect(await stored()).toMatchObject({ name: 'mobile-app', submodule_credentials: [{ host: 'git.example:8443', secret: 'work' }] })

  await page.keyboard.press('s')
  await expect(page.getByLabel('Variable')).toHaveValue('CLAUDE_CODE_OAUTH_TOKEN')
  await page.keyboard.type('token-sentinel')
  await inspect(page, 'profile-setup')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(readFileSync(config('secrets', 'mobile.env'), 'utf8')).toBe('KEY=env-sentinel\nCLAUDE_CODE_OAUTH_TOKEN=token-sentinel\n')

  await page.getByRole('button', { name: 'Remove' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByRole('heading', { name: 'No repositories yet' })).toBeVisible()
  await page.getByRole('navigation').getByRole('button', { name: 'Secrets' }).click()
  await expect(page.getByRole('heading', { name: 'No secrets yet' })).toBeVisible()
  await inspect(page, 'secrets-empty')
})
