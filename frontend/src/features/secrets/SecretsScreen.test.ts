import { render, screen, within } from '@testing-library/svelte'
import userEvent from '@testing-library/user-event'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { call } from '../../bridge'
import { layers, Overlays } from '../../ui'
import SecretsScreen from './SecretsScreen.svelte'

vi.mock('../../bridge')

let secrets
let keyringLocked

beforeEach(() => {
  secrets = [{ name: 'work', updated: new Date().toISOString(), used_by: ['shop', 'docs'] }]
  keyringLocked = false
  vi.mocked(call).mockReset().mockImplementation(async (operation, { name }) => {
    if (operation === 'listSecrets') return secrets
    if (keyringLocked) throw new Error('The keyring is locked.')
    secrets = secrets.filter((secret) => secret.name !== name)
    if (operation === 'setSecret') secrets = [...secrets, { name, updated: new Date().toISOString(), used_by: [] }]
    return { name }
  })
  render(Overlays)
  render(SecretsScreen)
})

afterEach(() => (layers.dialogs = []))

async function open(button, field) {
  await userEvent.click(await screen.findByRole('button', { name: button }))
  await vi.waitFor(() => expect(screen.getByLabelText(field)).toHaveFocus())
}

test('a new secret is sent once and never shown', async () => {
  await open('New secret', 'Name')
  expect(screen.getByLabelText('Value')).toHaveAttribute('type', 'password')
  await userEvent.keyboard('lab{Tab}sentinel{Enter}')
  expect(await screen.findByRole('button', { name: 'Replace lab' })).toBeVisible()
  expect(call).toHaveBeenCalledWith('setSecret', { name: 'lab', value: 'sentinel' })
  expect(screen.queryByDisplayValue('sentinel')).toBeNull()
  expect(document.body).not.toHaveTextContent('sentinel')
})

test('a new secret does not overwrite one of the same name', async () => {
  await open('New secret', 'Name')
  await userEvent.keyboard('Work{Tab}x{Enter}')
  expect(screen.getByRole('alert')).toHaveTextContent('exists')
  expect(call).not.toHaveBeenCalledWith('setSecret', expect.anything())
})

test('a locked keyring is explained, and the value stays for another try', async () => {
  keyringLocked = true
  await open('Replace work', 'Value')
  await userEvent.keyboard('new{Enter}')
  expect(await screen.findByRole('alert')).toHaveTextContent('The keyring is locked.')
  keyringLocked = false
  await userEvent.keyboard('{Enter}')
  await vi.waitFor(() => expect(screen.queryByRole('dialog')).toBeNull())
  expect(vi.mocked(call).mock.calls.findLast(([operation]) => operation === 'setSecret')[1]).toEqual({ name: 'work', value: 'new' })
})

test('removing names the repositories that use the secret', async () => {
  await userEvent.click(await screen.findByRole('button', { name: 'Remove work' }))
  const dialog = within(await screen.findByRole('dialog'))
  expect(dialog.getAllByRole('listitem').map((item) => item.textContent)).toEqual(['shop', 'docs'])
  await userEvent.click(dialog.getByRole('button', { name: 'Remove' }))
  expect(await screen.findByRole('heading', { name: 'No secrets yet' })).toBeVisible()
})
