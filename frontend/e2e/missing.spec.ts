import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inspect, select, test } from './harness'

test('a missing submodule is named, and fetched once it can be', async ({ page, open, world }) => {
  const clone = mkdtempSync(join(tmpdir(), 'shop-'))
  const run = (script) => execFileSync('sh', ['-ec', script], { cwd: clone, env: world.env })
  run(`git init -q -b main && git init -q -b main lib && echo hello >lib/file && git -C lib add . && git -C lib commit -qm lib
    printf '[submodule "lib"]\npath = lib\nurl = https://github.com/partner/lib.git\n' >.gitmodules
    git add . 2>/dev/null && git commit -qm shop && mv lib/.git .git/away`)
  await world.pinbox('create', clone, '--name', 'incomplete')
  await open()
  await select(page, 'incomplete')
  const section = page.getByRole('region', { name: 'Missing from the checkout' })
  await expect(section).toContainText('The submodule lib was not fetched from github.com')
  await inspect(page, 'missing')

  await section.getByRole('button', { name: 'Credentials…' }).click()
  await expect(page.getByRole('dialog').getByLabel('Git URL')).toHaveValue(clone)
  await page.keyboard.press('Escape')

  run('mv .git/away lib/.git')
  await section.getByRole('button', { name: 'Fetch missing' }).click()
  await expect(section).toBeHidden({ timeout: 90_000 })
  expect(await world.shell('incomplete', 'cat lib/file')).toBe('hello\n')
  rmSync(clone, { recursive: true })
})
