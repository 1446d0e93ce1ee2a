import { render, screen, waitFor, within } from '@testing-library/svelte'
import userEvent from '@testing-library/user-event'
import { afterEach, expect, test, vi } from 'vitest'
import { always, last, native, sent } from '../testing/bridge'
import { sandbox } from '../testing/samples'
import { closeDialogs, showSandbox } from '../ui'
import App from './App.svelte'

vi.mock('../bridge', () => import('../testing/bridge'))

const user = userEvent.setup()
const list = (...sandboxes) => last('watchSandboxes').emit({ sandboxes })
const title = () => screen.getByRole('heading', { level: 1 })
const button = (name) => screen.getByRole('button', { name })
const step = (title, state) => ({ title, state, millis: 1200, started: '2026-01-01T00:00:00Z' })

async function open(...sandboxes) {
  showSandbox('', 'overview')
  render(App)
  await waitFor(() => expect(sent('doctor')).toHaveLength(1))
  await last('doctor').reply({ checks: [] })
  await list(...sandboxes)
}

async function command(typed) {
  await user.keyboard('{Control>}k{/Control}')
  await waitFor(() => expect(screen.getByRole('combobox', { name: 'Search commands' })).toHaveFocus())
  await user.keyboard(`${typed}{Enter}`)
}

afterEach(() => closeDialogs())

test('200 sandboxes take one stream and a screenful of rows, and move by keyboard', async () => {
  await open(...Array.from({ length: 200 }, (_, n) => sandbox(`box-${n}`)))
  expect(screen.getAllByRole('option').length).toBeLessThan(25)
  screen.getByRole('listbox', { name: 'Sandboxes' }).focus()
  await user.keyboard('{End}{ArrowUp}')
  expect(title()).toHaveTextContent('box-198')
  await user.type(screen.getByRole('searchbox'), 'box-42{Enter}')
  expect(title()).toHaveTextContent('box-42')
  expect(sent('watchSandboxes')).toHaveLength(1)
})

test('the selection stays when a sandbox comes, and passes on when it goes', async () => {
  await open(sandbox('b'), sandbox('<i>c</i>'))
  await list(sandbox('a'), sandbox('b'), sandbox('<i>c</i>'))
  expect(title()).toHaveTextContent('b')
  await list(sandbox('a'), sandbox('b', { status: 'deleted' }), sandbox('<i>c</i>'))
  expect(title()).toHaveTextContent('<i>c</i>')
})

test('a creation can be cancelled, and a failure stays on its step with Retry', async () => {
  await open(sandbox('a', { status: 'creating', verified: false, steps: [step('Resolve', 'done'), step('Check out', 'running')] }))
  expect(screen.queryByText('Verified')).toBeNull()
  await last('sandboxLog').emit('Step 1/3\n')
  expect(screen.getByRole('log')).toHaveTextContent('Step 1/3')
  await user.click(button('Cancel'))
  expect(last('cancelSandbox').request).toEqual({ name: 'id-a' })
  await last('cancelSandbox').reply({})

  const failure = { message: 'The token was rejected.', command: 'gh auth login' }
  await list(sandbox('a', { status: 'failed', failure, steps: [step('Resolve', 'done'), step('Check out', 'failed')] }))
  const [resolved, failed] = within(screen.getByRole('list', { name: 'Steps' })).getAllByRole('listitem')
  expect(resolved).toHaveTextContent('Resolve 1.2 s')
  expect(within(failed).getByRole('alert')).toHaveTextContent('gh auth login')
  await user.click(within(failed).getByRole('button', { name: 'Retry' }))
  await last('retrySandbox').reply({})
  expect(sent('sandboxLog')).toHaveLength(1)
})

test('a question shows the exact requests, and sends the answer', async () => {
  const asking = (question) => sandbox('a', { status: 'creating', question })
  await open(asking({ id: 'first', kind: 'config', title: 'Which?', items: ['one.json', 'two.json'], choose: true }))
  await user.click(screen.getByRole('radio', { name: 'two.json' }))
  await user.click(button('Continue'))
  await last('answerQuestion').reply({})
  await list(asking({ id: 'second', kind: 'host_access', title: 'Allow?', items: ['privileged', 'mount <b>/etc</b>'] }))
  expect(screen.getByRole('list', { name: 'Requests' })).toHaveTextContent('mount <b>/etc</b>')
  await user.click(button('Continue without'))
  await last('answerQuestion').reply({})
  button('Approve').dispatchEvent(new MouseEvent('click', { bubbles: true, detail: 2 }))
  await new Promise((resolve) => setTimeout(resolve))
  expect(sent('answerQuestion')).toHaveLength(2)
  await user.click(button('Approve'))
  expect(sent('answerQuestion').map(({ request }) => request.answer)).toEqual([{ choice: 'two.json' }, {}, { approved: true }])
  expect(sent('answerQuestion').map(({ request }) => request.question)).toEqual(['first', 'second', 'second'])
})

test('a rebuild marks the invisible characters in what it would drop', async () => {
  await open(sandbox('a'))
  await command('rebuild')
  await screen.findByRole('button', { name: 'Rebuild' })
  await last('previewRebuild').reply({ dropped: ['/opt/\u202etxt.sh'] })
  expect(screen.getByRole('list', { name: 'Dropped changes' })).toHaveTextContent('/opt/‹U+202E›txt.sh')
})

test('delete forces only over work that it has listed', async () => {
  await open(sandbox('a'))
  await command('delete')
  expect(await screen.findByRole('button', { name: 'Delete' })).toBeDisabled()
  await last('previewDelete').reply({ unsaved: [] })
  await user.click(button('Delete'))
  await last('deleteSandbox').fail({ code: 'unsaved_work', message: 'Unsaved.', details: ['1 stash'] })
  expect(screen.getByRole('list', { name: 'Unsaved work' })).toHaveTextContent('1 stash')
  await user.click(button('Delete anyway'))
  expect(sent('deleteSandbox').map(({ request }) => request.force)).toEqual([false, true])
})

test('a deleted sandbox whose name is taken is restored under another', async () => {
  await open(sandbox('a'), sandbox('a', { id: 'old', status: 'deleted' }))
  await user.click(button(/Recently deleted/))
  await user.click(button('Restore a'))
  expect(last('restoreSandbox').request).toEqual({ name: 'old', new_name: 'a-restored' })
})

test('a failed set-up can be run again, and a failed action says why', async () => {
  await open(sandbox('a', { setup: { state: 'failed', failure: { message: 'postCreateCommand failed.' } } }))
  await user.click(button('Run again'))
  await last('runSetup').fail({ message: 'It is already running.' })
  expect(screen.getByText('It is already running.')).toBeVisible()
})

test('the native menus follow the selection, and lead to the same commands', async () => {
  await open(sandbox('a', { status: 'stopped' }))
  const enabled = native.setMenu.mock.lastCall[0].filter((item) => item.enabled).map((item) => item.id)
  expect(enabled).toEqual(expect.arrayContaining(['new', 'start']))
  expect(enabled).not.toContain('stop')
  const follow = native.onIntent.mock.lastCall[0]
  follow({ kind: 'command', id: 'stop' })
  follow({ kind: 'command', id: 'start' })
  expect([sent('stopSandbox').length, sent('startSandbox').length]).toEqual([0, 1])
  await last('startSandbox').reply({})

  for (const path of ['o/first', 'o/second']) follow({ kind: 'link', link: { source: path, ref: '', repo: { host: 'github.com', path }, existing: [] } })
  expect(await screen.findByRole('dialog')).toHaveTextContent('o/second')
})

test('settings save each change, and refuse what is no number', async () => {
  always({ getSettings: { editor: '', terminal: '', cpus: 2, memory_bytes: 0, cache_limit_bytes: 2 ** 30 } })
  await open()
  await user.keyboard('{Control>},{/Control}')
  await user.type(await screen.findByRole('textbox', { name: 'CPUs' }), 'x{Tab}')
  expect(screen.getByRole('textbox', { name: 'CPUs' })).toBeInvalid()
  await user.type(screen.getByRole('textbox', { name: 'Memory (GB)' }), '1,5{Tab}')
  expect(sent('saveSettings').map(({ request }) => request)).toMatchObject([{ cpus: 2, memory_bytes: 1.5 * 2 ** 30 }])
})

test('a first run says what is missing, and checks again on focus until all is there', async () => {
  await open()
  await last('watchSandboxes').emit({ sandboxes: [], engine_problem: { message: 'Docker is not running.' } })
  await last('doctor').reply({ checks: [{ title: 'Git', failure: { message: 'git is missing.', command: 'sudo apt install git' } }] })
  expect(screen.getByRole('list', { name: 'Checks' })).toHaveTextContent('sudo apt install git')
  await last('doctor').fail({ message: 'Interrupted.' })
  window.dispatchEvent(new Event('focus'))
  await last('doctor').reply({ checks: [{ title: 'Git', detail: '2.40' }] })
  expect(screen.getByText('Everything is ready.')).toBeVisible()
  const checks = sent('doctor').length
  window.dispatchEvent(new Event('focus'))
  expect(sent('doctor')).toHaveLength(checks)
})
