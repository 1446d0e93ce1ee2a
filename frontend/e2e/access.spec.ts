import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inspect, select, test } from './harness'

test.beforeAll(async ({ world }) => {
  await world.pinbox('create', 'acme/storefront', '--name', 'inside')
  await world.pinbox('create', 'acme/storefront', '--name', 'strangers', '--workflow', 'review')
})

test.afterAll(({ world }) => world.pinbox('rm', '--force', 'inside', 'strangers'))

test('the terminal', async ({ page, open, world }) => {
  const screen = page.locator('.xterm-rows')
  const run = async (line, answer) => {
    await page.keyboard.insertText(line)
    await page.keyboard.press('Enter')
    await expect(screen).toContainText(answer)
  }
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText())
  await open()
  await select(page, 'inside')
  await page.getByRole('button', { name: 'Open terminal' }).click()
  await expect(screen).toContainText('/workspace $')

  await test.step('typing, colours and a full-screen program', async () => {
    await page.keyboard.type('mark=$((6*7)); echo é$mark\n')
    await expect(screen).toContainText('é42')
    await run('ls --color; for c in 1 2 3 4 5 6; do printf "\\e[3${c}m colour$c \\e[9${c}m bright"; done; printf "\\e[0m\\n"', 'colour6')
    await inspect(page, 'terminal')
    await run('nano', 'GNU nano')
    await page.keyboard.press('Control+k')
    await page.keyboard.press('Control+x')
    await expect(screen).toContainText('é42')
  })

  await test.step('the shell follows the size', async () => {
    await run('clear; wide=$COLUMNS; echo measured$mark; until [ "$(stty size | cut -d" " -f2)" != $wide ]; do sleep .05; done; echo resized$mark', 'measured42')
    await page.setViewportSize({ width: 1000, height: 600 })
    await expect(screen).toContainText('resized42')
  })

  await test.step('tabs and other sandboxes leave it running', async () => {
    await page.getByRole('button', { name: 'New shell' }).click()
    await expect(screen).toContainText('/workspace $')
    await run('echo "[$mark]"; sleep 7201', '[]')
    await select(page, 'strangers')
    await expect(screen).toContainText('strangers /workspace')
    await select(page, 'inside')
    await page.getByRole('button', { name: 'Close shell 2' }).click()
    await run('echo still$mark', 'still42')
    await expect.poll(() => world.shell('inside', 'cat /proc/[0-9]*/cmdline || true')).not.toContain('7201')
  })

  await test.step('copy and paste, by the user alone', async () => {
    await run('clear; echo copied$mark; printf "\\e]52;c;ZXZpbA==\\a"', 'copied42')
    expect(await clipboard()).not.toBe('evil')
    await page.locator('.xterm-screen').dblclick({ position: { x: 10, y: 6 } })
    await page.keyboard.press('Control+Shift+C')
    await expect.poll(clipboard).toBe('copied42')
    await page.keyboard.type('echo again-')
    await page.keyboard.press('Control+Shift+V')
    await expect(screen).toContainText('again-copied42')
    await page.keyboard.press('Enter')
  })

  await test.step('a hidden link shows where it leads', async () => {
    await run('clear; printf "\\e]8;;http://localhost:4802/hidden\\aharmless$mark\\e]8;;\\a\\n"', 'harmless42')
    await page.locator('.xterm-screen').hover({ position: { x: 30, y: 40 } })
    await page.locator('.xterm-screen').click({ position: { x: 20, y: 6 }, modifiers: ['Control'] })
    await expect(page.getByRole('dialog')).toContainText('http://localhost:4802/hidden')
    await page.getByRole('button', { name: 'Cancel' }).click()
  })

  await test.step('an endless flood leaves the window usable', async () => {
    await page.locator('.xterm-screen').click()
    await page.keyboard.type('yes flood$mark\n')
    await expect(screen).toContainText('flood42flood42')
    await select(page, 'inside', 'Overview')
    await select(page, 'inside', 'Terminal')
    await page.keyboard.press('Control+c')
    await expect(screen).toContainText('/workspace $')
  })

  await world.pinbox('stop', 'inside')
  await expect(page.getByText('The sandbox has stopped.')).toBeVisible()
  await inspect(page, 'terminal-stopped')
  await page.getByRole('button', { name: 'Start and open a shell' }).click()
  await expect(screen).toContainText('/workspace $')
  await page.keyboard.type('exit\n')
  await expect(page.getByText('No shell is open')).toBeVisible()
})

test('ports, files, SSH and editors', async ({ page, open, world }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true })
  writeFileSync(join(outputDir, 'code'), `#!/bin/sh\necho "$@" >'${outputDir}/launched'\n`)
  chmodSync(join(outputDir, 'code'), 0o755)
  const menu = async (button, item) => {
    await page.getByRole('button', { name: button, exact: true }).click()
    await page.getByRole('menuitem', { name: item }).click()
  }
  await open({ PATH: `${outputDir}:${world.env.PATH}` })
  await select(page, 'strangers', 'Ports')

  await test.step('a port appears, and opens with one click', async () => {
    await expect(page.getByText('Nothing is listening')).toBeVisible()
    await inspect(page, 'ports-empty')
    const server = `$s = IO::Socket::INET->new(LocalAddr => "127.0.0.1:4801", Listen => 9); $/ = "\\r\\n\\r\\n";
      while ($c = $s->accept) { fork or <$c>, print($c "HTTP/1.0 200 OK\\r\\n\\r\\nfrom inside"), exit; close $c }`
    await world.shell('strangers', `perl -MIO::Socket::INET -e '${server}' >/dev/null 2>&1 &`)
    const row = page.getByRole('listitem', { name: 'Port 4801' })
    const opened = page.context().waitForEvent('page')
    await row.getByRole('button', { name: 'Open' }).click()
    const tab = await opened
    await expect(tab.getByText('from inside')).toBeVisible()
    await inspect(page, 'ports')
    await row.getByRole('button', { name: 'Stop' }).click()
    await expect(() => expect(tab.reload()).rejects.toThrow()).toPass()
    await tab.close()
  })

  await test.step('an unwatched sandbox is left alone', async () => {
    const processes = () => world.shell('strangers', 'cat /proc/[0-9]*/cmdline || true')
    await page.evaluate(() => dispatchEvent(new Event('focus')))
    await expect.poll(processes).toContain('port_of')
    await page.evaluate(() => dispatchEvent(new Event('blur')))
    await expect.poll(processes).not.toContain('port_of')
  })

  await test.step('files go in and out', async () => {
    await menu('More actions', 'Copy files in…')
    await page.getByLabel('File or folder on this machine').fill(join(outputDir, 'nothing'))
    await page.keyboard.press('Enter')
    await expect(page.getByRole('alert')).toContainText('There is no')
    await inspect(page, 'copy-in')
    await page.getByLabel('File or folder on this machine').fill(join(outputDir, 'code'))
    await page.keyboard.press('Enter')
    await expect(page.getByText('to /workspace/code')).toBeVisible()
    await menu('More actions', 'Copy files out…')
    await page.getByLabel('Destination on this machine').fill(outputDir)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('dialog')).toContainText('.git: git would run')
    expect(readFileSync(join(outputDir, 'workspace/code'), 'utf8')).toContain('launched')
    await inspect(page, 'copy-out')
    await page.getByRole('button', { name: 'Done' }).click()
  })

  await test.step('SSH is set up', async () => {
    await menu('Open in', 'SSH…')
    await expect(page.getByRole('dialog')).toContainText('ProxyCommand')
    await inspect(page, 'ssh')
    await page.getByRole('button', { name: 'Add to SSH config' }).click()
    await expect(page.getByRole('dialog')).toContainText('ssh strangers.pinbox')
    expect(readFileSync(join(world.env.HOME, '.ssh/config'), 'utf8')).toContain('Host *.pinbox')
    await page.getByRole('button', { name: 'Close' }).click()
  })

  await test.step('an editor asks first for a review sandbox', async () => {
    await menu('Open in', 'VS Code')
    await expect(page.getByRole('dialog')).toContainText("somebody else's code")
    await inspect(page, 'editor-question')
    expect(() => readFileSync(join(outputDir, 'launched'))).toThrow()
    await page.getByRole('button', { name: 'Open anyway' }).click()
    await expect(page.getByText('Opening strangers in VS Code')).toBeVisible()
    await expect(() => expect(readFileSync(join(outputDir, 'launched'), 'utf8')).toContain('strangers.pinbox/workspace')).toPass()
  })
})
