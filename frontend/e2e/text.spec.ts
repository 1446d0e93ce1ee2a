import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inspect, select, test } from './harness'

// Markup, a one-byte escape and a direction override, all of which a branch's name can hold.
const hostile = '<marquee>x\u009b\u202egpj'

test("a repository's text stays text, and cannot turn what follows it around", async ({ page, open, world }) => {
  const clone = mkdtempSync(join(tmpdir(), 'text-'))
  const run = (script) => execFileSync('sh', ['-ec', script], { cwd: clone, env: { ...world.env, H: hostile } })
  run(`git init -q -b "branch$H" && mkdir -p ".devcontainer/config$H"
    printf '{"capAdd": ["capability%s"], "postCreateCommand": ["echo", "log%s"]}' "$H" "$H" >".devcontainer/config$H/devcontainer.json"
    printf '[submodule "lib"]\npath = "submodule%s"\nurl = ./lib\n' "$H" >.gitmodules
    git init -q "submodule$H" && git -C "submodule$H" commit -q --allow-empty -m lib && git add . 2>/dev/null && git commit -qm first`)
  await world.pinbox('create', clone, '--name', 'text')
  await world.shell('text', `H='${hostile}'; echo "content$H" >"file$H"; git add .; git commit -qm "subject$H"; touch "untracked$H"`)
  run('git commit -q --allow-empty -m later')

  async function shows(screen, ...words) {
    for (const word of words) await expect(page.locator('body')).toContainText(`${word}<marquee>x`)
    await expect(page.locator('marquee')).toHaveCount(0)
    const texts = await page.evaluate(() => [
      ...document.body.innerText.split('\n'),
      ...[...document.querySelectorAll('[title]')].map((element) => `title: ${element.getAttribute('title')}`),
    ])
    expect.soft(texts.filter((text) => /[\u009b\u202e]/.test(text)), screen).toEqual([])
  }

  await open()
  await select(page, 'text')
  await expect(page.getByText('has moved past the pin')).toBeVisible()
  await shows('overview', 'branch', 'submodule', 'config', 'capability')
  await inspect(page, 'hostile-text')
  await page.getByRole('tab', { name: 'Log' }).click()
  await expect(page.getByText('log<marquee>x')).toBeVisible()
  await shows('log')
  await page.getByRole('tab', { name: 'Changes' }).click()
  await page.getByRole('button', { name: '1 commit' }).click()
  await shows('changes', 'file', 'content', 'subject')

  await page.getByRole('button', { name: 'All commands' }).click()
  await page.getByRole('option', { name: /^Delete/ }).click()
  await expect(page.getByRole('dialog')).toContainText('untracked<marquee>x')
  await shows('delete')
  await page.keyboard.press('Escape')

  await page.getByRole('navigation').getByRole('button', { name: 'New sandbox' }).click()
  const sheet = page.getByRole('dialog', { name: 'New sandbox' })
  await sheet.getByRole('combobox').fill(clone)
  await page.keyboard.press('Enter')
  await expect(sheet.getByRole('group', { name: 'Source' })).toContainText('branch<marquee>x')
  await shows('create')
  await page.keyboard.press('b')
  await expect(sheet.getByRole('option').first()).toContainText('branch<marquee>x')
  await shows('refs')
  rmSync(clone, { recursive: true })
})
