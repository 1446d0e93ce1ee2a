import { render, screen, waitFor } from '@testing-library/svelte'
import userEvent from '@testing-library/user-event'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { always, last, sent } from '../../testing/bridge'
import { pin, sandbox } from '../../testing/samples'
import { closeDialogs, navigation, Overlays } from '../../ui'
import { sandboxes } from '../sandboxes/list.svelte'
import { openCreateSheet } from './open'

vi.mock('../../bridge', () => import('../../testing/bridge'))

const user = userEvent.setup()
const workflows = ['spike', 'review', 'hidden'].map((name) => ({ name, offered: name !== 'hidden', allow_network: true }))
const repository = (name) => ({ host: 'github.com', name, source: name, visibility: 'private', default_branch: 'trunk', updated: '2026-01-01T00:00:00Z' })
const page = (number, names, more = {}) => ({ page: { page: number, pages: 3, ...more }, items: names.map(repository) })
const listed = () => screen.queryAllByRole('option').map((option) => option.textContent.trim().split(/\s+/)[0])
const resolve = (resolved, request = last('resolveSource')) => request.reply({ pin: resolved, warnings: [] })
const create = () => screen.getByRole('button', { name: 'Create' })
const pastPrefetchDelay = () => new Promise((done) => setTimeout(done, 400))

async function open(start?) {
  render(Overlays)
  openCreateSheet(start)
  const sheet = await screen.findByRole('dialog', { name: 'New sandbox' })
  await waitFor(() => expect(sheet).toContainElement(document.activeElement))
}

beforeEach(() => always({ listHosts: ['github.com'], listProfiles: [], listWorkflows: { workflows, default: 'spike' } }))
afterEach(() => closeDialogs())

describe('the repository picker', () => {
  test('shows the first page at once, and later ones in order without duplicates', async () => {
    await open()
    await last('listRepositories').emit(page(1, ['o/a', 'o/b']))
    expect(listed()).toEqual(['o/a', 'o/b'])
    await last('listRepositories').emit(page(3, ['o/c', 'o/d']))
    await last('listRepositories').emit(page(2, ['o/b', 'o/c']))
    expect(listed()).toEqual(['o/a', 'o/b', 'o/c', 'o/d'])
  })

  test('keeps the active row when an earlier page arrives', async () => {
    await open()
    await last('listRepositories').emit(page(1, ['o/a']))
    await last('listRepositories').emit(page(3, ['o/c']))
    await user.keyboard('{ArrowDown}')
    await last('listRepositories').emit(page(2, ['o/b']))
    await user.keyboard('{Enter}')
    expect(last('resolveSource').request.source).toBe('o/c')
  })

  test('retries only the page that failed, and keeps the rest', async () => {
    await open()
    await last('listRepositories').emit(page(1, ['o/a']))
    await last('listRepositories').emit(page(2, [], { failure: { message: 'The host failed.' } }))
    await last('listRepositories').emit(page(3, ['o/c']))
    await last('listRepositories').reply()
    await user.click(screen.getByRole('button', { name: 'Retry' }))
    expect(last('listRepositories').request.pages).toEqual([2])
    expect(listed()).toEqual(['o/a', 'o/c'])
    await last('listRepositories').emit(page(2, ['o/b']))
    expect(listed()).toEqual(['o/a', 'o/b', 'o/c'])
    expect(screen.queryByText(/The host failed/)).toBeNull()
  })

  test('gives the remedy when signed out, and asks again on focus', async () => {
    await open()
    await last('listRepositories').fail({ message: 'gh is signed out.', command: 'gh auth login' })
    expect(screen.getByRole('alert')).toHaveTextContent('gh auth login')
    window.dispatchEvent(new Event('focus'))
    await last('listRepositories').emit(page(1, ['o/a'], { notice: { message: 'One organisation needs SSO.' } }))
    expect(listed()).toEqual(['o/a'])
    expect(screen.queryByRole('alert')).toBeNull()
    expect(screen.getByText('One organisation needs SSO.')).toBeVisible()
  })

  test('drops the pages of a host that was left', async () => {
    always({ listHosts: ['github.com', 'ghe.example'] })
    await open()
    const first = last('listRepositories')
    await first.emit(page(1, ['o/a']))
    await user.selectOptions(screen.getByRole('combobox', { name: 'Host' }), 'ghe.example')
    await first.emit(page(2, ['o/b']))
    expect(last('listRepositories').request.host).toBe('ghe.example')
    expect(screen.queryByRole('listbox')).toBeNull()
  })

  test('filters as you type, best match first, and shows markup as text', async () => {
    await open()
    await last('listRepositories').emit(page(1, ['app/docs', 'o/<img>app', 'o/apple', 'o/App', 'o/other']))
    await user.keyboard('app')
    expect(listed()).toEqual(['o/App', 'o/apple', 'app/docs', 'o/<img>app'])
    expect(document.querySelector('img')).toBeNull()
  })

  test('offers a profile in the place of its repository', async () => {
    always({ listProfiles: [{ id: 'shop', name: 'Shop', repo: { host: 'github.com', path: 'O/B' } }] })
    await open()
    await last('listRepositories').emit(page(1, ['o/a', 'o/b']))
    expect(listed()).toEqual(['o/b', 'o/a'])
    await user.keyboard('shop{Enter}')
    expect(last('resolveSource').request.source).toBe('shop')
  })

  test.each(['o/unlisted', 'git@gitlab.example:o/r.git', '../clone', 'https://me:hunter2@host.example/o/r'])('takes %s as typed', async (text) => {
    await open()
    await user.paste(` ${text} `)
    await user.keyboard('{Enter}')
    expect(last('resolveSource').request).toEqual({ source: text, ref: '' })
    expect(document.body).not.toHaveTextContent('hunter2')
  })
})

describe('creating', () => {
  test('Enter twice creates the commit that comes back, once', async () => {
    await open()
    await last('listRepositories').emit(page(1, ['o/a']))
    await user.keyboard('{Enter}')
    expect(screen.getByRole('button', { name: /Branch or ref/ })).toHaveTextContent('trunk')
    await user.keyboard('{Enter}')
    expect(sent('createSandbox')).toEqual([])
    await resolve(pin('o/a'))
    await user.dblClick(create())
    expect(sent('createSandbox').map(({ request }) => request.pin)).toEqual([pin('o/a')])
    await last('createSandbox').reply({ id: 'new' })
    expect(navigation.sandbox).toBe('new')
    expect(screen.queryByRole('dialog')).toBeNull()
  })

  test('a second try sends the same request id, with the options', async () => {
    await open({ source: 'o/a' })
    await resolve(pin('o/a'))
    await user.click(create())
    await last('createSandbox').fail({ message: 'That name is taken.' })
    expect(screen.getByRole('alert')).toHaveTextContent('That name is taken.')
    await user.click(screen.getByText('Options'))
    await user.selectOptions(screen.getByRole('combobox', { name: 'History' }), 'Full history')
    await user.click(screen.getByRole('switch', { name: 'Network' }))
    await user.click(screen.getByRole('switch', { name: 'Use devcontainer.json' }))
    await user.selectOptions(screen.getByRole('combobox', { name: 'Workflow' }), 'review')
    await user.type(screen.getByRole('textbox', { name: 'Name' }), 'rb {Enter}')
    const [first, second] = sent('createSandbox').map(({ request }) => request)
    expect(second).toMatchObject({ request_id: first.request_id, name: 'rb', options: { depth: -1, no_network: true, no_devcontainer: true, workflow: 'review' } })
    expect(screen.queryByRole('option', { name: 'hidden' })).toBeNull()
  })

  test('a late reply does not replace a newer ref', async () => {
    await open({ source: 'o/a' })
    const older = last('resolveSource')
    await user.keyboard('bv2{Enter}')
    await resolve(pin('o/a', 'refs/tags/v2', 'b'))
    await resolve(pin('o/a'), older)
    expect(screen.getByRole('group', { name: 'Source' })).toHaveTextContent('o/a · v2 → bbbbbbb')
    await user.keyboard('{Enter}')
    expect(last('createSandbox').request.pin.ref).toBe('refs/tags/v2')
  })

  test('nothing lands after closing', async () => {
    await open({ source: 'o/a' })
    await user.keyboard('{Enter}{Escape}')
    expect(last('resolveSource').signal.aborted).toBe(true)
    await resolve(pin('o/a'))
    expect(sent('createSandbox')).toEqual([])
    expect(screen.queryByRole('dialog')).toBeNull()
  })

  test.each([
    ['', 'refs/heads/main'],
    ['fix', 'refs/heads/fix'],
    ['crash', 'refs/pull/7/head'],
    ['#12', 'refs/pull/12/head'],
    ['refs/pull/123/head', 'refs/pull/123/head'],
    ['0123abc', '0123abc'],
    ['v1.0', 'v1.0'],
  ])('typing "%s" for the ref asks for %s', async (typed, ref) => {
    await open({ source: 'o/a' })
    await user.keyboard('b')
    const branches = ['a/fix', 'fix', 'main', 'revert-0123abc'].map((name) => ({ name, commit: 'c', default: name === 'main' }))
    await last('listBranches').emit({ page: { page: 1 }, items: branches })
    await last('listPulls').emit({ page: { page: 1 }, items: [{ number: 7, title: 'Mend a crash', ref: 'refs/pull/7/head', commit: 'c' }] })
    await user.keyboard(`${typed}{Enter}`)
    expect(last('resolveSource').request.ref).toBe(ref)
  })

  test('a workflow chosen for a branch does not carry over to a pull request', async () => {
    always({ listWorkflows: { workflows, default: 'review' } })
    await open({ source: 'o/a' })
    await resolve(pin('o/a'))
    await user.selectOptions(screen.getByRole('combobox', { name: 'Workflow' }), 'spike')
    await user.click(screen.getByRole('button', { name: /Branch or ref/ }))
    await user.keyboard('#1{Enter}')
    await resolve(pin('o/a', 'refs/pull/1/head'))
    await user.click(create())
    expect(last('createSandbox').request.options.workflow).toBe('review')
  })

  test('prefetches the commit shown, and stops on closing', async () => {
    await open({ source: 'o/a' })
    await resolve(pin('o/a'))
    await pastPrefetchDelay()
    expect(last('prefetch')).toMatchObject({ request: { pin: pin('o/a') }, signal: { aborted: false } })
    await user.keyboard('{Escape}')
    expect(last('prefetch').signal.aborted).toBe(true)
  })
})

describe('a link', () => {
  const link = (changes) => ({ link: { source: 'https://h.example/o/a', ref: 'v1', repo: { host: 'h.example', path: 'o/a' }, host_known: true, existing: [], ...changes } })

  test('fills the sheet in, downloads nothing, and is not confirmed by a stray Enter', async () => {
    await open(link({}))
    expect(last('resolveSource').request).toEqual({ source: 'https://h.example/o/a', ref: 'v1' })
    await resolve(pin('o/a'))
    await pastPrefetchDelay()
    await user.keyboard('{Enter}')
    expect([...sent('prefetch'), ...sent('createSandbox'), ...sent('listRepositories')]).toEqual([])
  })

  test('contacts an unknown host only when the user says so', async () => {
    await open(link({ host_known: false }))
    await user.keyboard('b')
    await user.type(screen.getByRole('textbox', { name: 'Name' }), '{Enter}')
    expect([...sent('resolveSource'), ...sent('listBranches'), ...sent('createSandbox')]).toEqual([])
    await user.click(screen.getByRole('button', { name: 'Contact it' }))
    await resolve(pin('o/a'))
    expect(sent('createSandbox')).toEqual([])
    expect(create()).toBeEnabled()
  })

  test('offers the sandbox that exists for its commit', async () => {
    sandboxes.watch()
    await last('watchSandboxes').emit({ sandboxes: [sandbox('other'), sandbox('mine')] })
    await open(link({ host_known: false, existing: ['id-mine'] }))
    await user.click(screen.getByRole('button', { name: 'Go to it' }))
    expect(navigation.sandbox).toBe('id-mine')
  })
})
