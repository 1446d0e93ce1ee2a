import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, inspect, test } from './harness'

test('a dev container is chosen and approved in the window, and its failed command runs again', async ({ page, open, world }) => {
  const clone = mkdtempSync(join(tmpdir(), 'toolchain-'))
  const configs = {
    api: { dockerComposeFile: 'compose.yml' },
    web: {
      remoteEnv: { WHO: '${localEnv:USER}' },
      capAdd: ['SYS_PTRACE'],
      mounts: ['source=${localWorkspaceFolder}/data,target=/data,type=bind'],
      postCreateCommand: 'echo looking for the file; test -e mended',
    },
  }
  for (const [name, config] of Object.entries(configs)) {
    mkdirSync(join(clone, '.devcontainer', name), { recursive: true })
    writeFileSync(join(clone, '.devcontainer', name, 'devcontainer.json'), JSON.stringify(config))
  }
  execFileSync('sh', ['-c', 'git init -qb main && git add . && git commit -qm configs'], { cwd: clone, env: world.env })

  const main = page.getByRole('main')
  await open()
  await page.keyboard.press('ControlOrMeta+n')
  await page.getByRole('dialog').getByRole('combobox').fill(clone)
  await page.keyboard.press('Enter')
  await page.getByRole('dialog').getByRole('textbox', { name: 'Name' }).fill('toolchain')
  await page.getByRole('dialog').getByRole('button', { name: 'Create' }).click()

  await main.getByRole('radio', { name: '.devcontainer/web/devcontainer.json' }).check()
  await inspect(page, 'devcontainer-choice')
  await main.getByRole('button', { name: 'Continue' }).click()
  await expect(main.getByRole('list', { name: 'Requests' })).toContainText('Add the capability "SYS_PTRACE"')
  await inspect(page, 'devcontainer-approval')
  await main.getByRole('button', { name: 'Approve' }).click()

  await expect(main).toContainText('postCreateCommand failed with exit code 1.')
  await inspect(page, 'devcontainer-failed')
  await world.shell('toolchain', 'touch mended')
  await main.getByRole('button', { name: /again/ }).click()
  await expect(main).not.toContainText('postCreateCommand failed')

  await page.keyboard.press('ControlOrMeta+,')
  const approvals = main.getByRole('list', { name: 'Approvals' })
  await expect(approvals).toContainText('SYS_PTRACE')
  await approvals.scrollIntoViewIfNeeded()
  await inspect(page, 'devcontainer-approvals')
  await approvals.getByRole('button', { name: 'Revoke' }).click()
  await expect(approvals).toContainText('Nothing is approved')
  await world.pinbox('rm', '--force', 'toolchain')
  rmSync(clone, { recursive: true })
})
