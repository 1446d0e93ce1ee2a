import { render, screen } from '@testing-library/svelte'
import userEvent from '@testing-library/user-event'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { call } from '../../bridge'
import { layers, Overlays } from '../../ui'
import RepositoriesScreen from './RepositoriesScreen.svelte'

vi.mock('../../bridge')

const profile = (id) => ({
  id,
  name: id,
  git_url: `https://github.com/acme/${id}.git`,
  default_base: '',
  capabilities: {},
  enabled_workflows: [],
  disabled_workflows: [],
  submodule_credentials: [],
})
const refuse = (code, message) => Promise.reject(Object.assign(new Error(message), { code }))
const sent = (name) => vi.mocked(call).mock.calls.flatMap(([operation, request]) => (operation === name ? [request] : []))
const closed = () => vi.waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())

let backend

beforeEach(async () => {
  const files = { dir: '/config', secrets: ['a.env'], layers: [], hooks: [], starters: [{ name: 'go.Dockerfile', title: 'Go' }] }
  const secrets = [{ name: 'work' }]
  backend = {
    listProfiles: () => [profile('docs'), profile('shop')],
    listConfigFiles: () => structuredClone(files),
    listSecrets: () => [...secrets],
    listWorkflows: () => ({ workflows: [{ name: 'spike' }, { name: 'peer', opt_in: true }] }),
    suggestProfile: ({ git_url }) => ({ id: git_url.split('/').at(-1).toLowerCase(), name: git_url.split('/').at(-1) }),
    checkHost: ({ host }) => (host.includes(' ') ? refuse('host_invalid', 'That is not a host name.') : { host: host.toLowerCase() }),
    findAgent: () => ({ claude: true, variable: 'CLAUDE_CODE_OAUTH_TOKEN' }),
    copyStarterLayer: ({ name }) => files.layers.push(name),
    createConfigFile: (file) => files[file.folder].push(file.name) && file,
    setSecret: ({ name }) => secrets.push({ name }) && { name },
  }
  vi.mocked(call).mockReset().mockImplementation(async (operation, request) => (backend[operation] ?? ((same) => same))(request))
  render(Overlays)
  render(RepositoriesScreen)
  await vi.waitFor(() => expect(screen.getByRole('listbox')).toHaveFocus())
})

afterEach(() => (layers.dialogs = []))

async function press(keys, focused) {
  await userEvent.keyboard(keys)
  await vi.waitFor(() => expect(screen.getByLabelText(focused)).toHaveFocus())
}

const click = (name, role = 'button') => userEvent.click(screen.getByRole(role, { name }))

test('the git URL comes first and fills only a blank id and name', async () => {
  await press('n', 'Git URL')
  await userEvent.keyboard('acme/Web')
  expect(screen.getByLabelText('Id')).toHaveValue('web')
  await userEvent.keyboard('{Tab}{Tab}Mine{Shift>}{Tab}{Tab}{/Shift}acme/Api{Enter}')
  await closed()
  expect(sent('addProfile')).toMatchObject([{ git_url: 'acme/Api', id: 'api', name: 'Mine', capabilities: { docker_in_docker: false } }])
})

test('e edits the chosen row, Space toggles a workflow and Ctrl+S saves', async () => {
  await press('{ArrowDown}e', 'Git URL')
  expect(screen.getByLabelText('Id')).toBeDisabled()
  expect(screen.getByRole('switch', { name: 'Docker in Docker' })).toHaveAccessibleDescription(/root on the Docker host/)
  expect(screen.getByLabelText('Hook')).toHaveAccessibleDescription(/remain in git history/)
  await userEvent.type(screen.getByLabelText('Memory (GB)'), '1,5')
  await click('Workflows', 'tab')
  ;(await screen.findByRole('switch', { name: 'spike' })).focus()
  await userEvent.keyboard(' {Tab} {Control>}s{/Control}')
  await closed()
  expect(sent('updateProfile')).toMatchObject([{ id: 'shop', enabled_workflows: ['peer'], disabled_workflows: ['spike'], memory_bytes: 1.5 * 2 ** 30 }])
})

test('Esc cancels, and typing a key of the screen in the form does nothing else', async () => {
  await press('e', 'Git URL')
  await userEvent.keyboard('nes')
  expect(screen.getAllByRole('dialog')).toHaveLength(1)
  await userEvent.keyboard('{Escape}')
  await closed()
  expect(sent('updateProfile')).toEqual([])
})

test('a refusal is shown on its field, from either tab', async () => {
  backend.updateProfile = () => refuse('hook_file_missing', 'hooks/x does not exist.')
  await press('e', 'Git URL')
  await click('Workflows', 'tab')
  await press('{Control>}s{/Control}', 'Hook')
  expect(screen.getByLabelText('Hook')).toHaveAccessibleDescription('hooks/x does not exist.')
})

test('files are offered, created and opened, and a starter takes one click', async () => {
  await press('e', 'Git URL')
  await userEvent.selectOptions(screen.getByLabelText('Env file'), 'a.env')
  await click('Go')
  await click('New hook')
  await vi.waitFor(() => expect(screen.getByLabelText('File name')).toHaveFocus())
  await userEvent.keyboard('{Enter}')
  await vi.waitFor(() => expect(sent('openConfigFile')).toEqual([{ folder: 'hooks', name: 'docs.sh' }]))
  expect(sent('updateProfile')).toEqual([])
  await click('Save')
  await closed()
  expect(sent('updateProfile')).toMatchObject([{ env_file: 'a.env', image_layer_file: 'go.Dockerfile', hook_file: 'docs.sh' }])
})

test('credentials save as they change, without incomplete, invalid or repeated rows', async () => {
  const saved = () => sent('updateProfile').map((request) => request.submodule_credentials)
  await press('e', 'Git URL')
  await click('Add host')
  await userEvent.keyboard('GitLab.com{Tab}')
  expect(saved()).toEqual([])
  await click('New secret')
  await vi.waitFor(() => expect(screen.getByPlaceholderText('work-gitlab')).toHaveFocus())
  await userEvent.keyboard('lab{Tab}token{Enter}')
  await vi.waitFor(() => expect(saved()).toEqual([[{ host: 'gitlab.com', secret: 'lab', user: '' }]]))

  await click('Add host')
  await userEvent.selectOptions(screen.getByLabelText('Secret 2'), 'work')
  await userEvent.type(screen.getByLabelText('Host 2'), 'not one{Tab}')
  expect(await screen.findByRole('alert')).toHaveTextContent('That is not a host name.')
  await userEvent.clear(screen.getByLabelText('Host 2'))
  await userEvent.keyboard('gitlab.COM{Tab}')
  await vi.waitFor(() => expect(screen.getByRole('alert')).toHaveTextContent('gitlab.com already has a row.'))
  expect(saved()).toHaveLength(1)

  await click('Remove credential 1')
  await vi.waitFor(() => expect(saved().at(-1)).toEqual([{ host: 'gitlab.com', secret: 'work', user: '' }]))
})

test('s takes a hidden token, or signs in to Claude until it is cancelled', async () => {
  await press('s', 'Token')
  await userEvent.keyboard('sentinel{Enter}')
  await closed()
  expect(sent('setProfileVariable')).toEqual([{ id: 'docs', name: 'CLAUDE_CODE_OAUTH_TOKEN', value: 'sentinel' }])

  backend.signInToClaude = () => new Promise(() => {})
  await press('s', 'Token')
  await click('Sign in to Claude')
  await userEvent.keyboard('{Escape}')
  await closed()
  expect(vi.mocked(call).mock.calls.find(([operation]) => operation === 'signInToClaude')[2].signal.aborted).toBe(true)
})
