import { render, screen } from '@testing-library/svelte'
import { userEvent } from '@testing-library/user-event'
import { expect, test, vi } from 'vitest'
import { call } from '../../bridge'
import type { Sandbox } from '../sandboxes/sandbox'
import MissingParts from './MissingParts.svelte'

vi.mock('../../bridge')

const lacking = (...warnings: object[]) => ({ sandbox: { id: 'id1', warnings } as Sandbox })
const submodule = (name: string) => ({ code: 'submodule_missing', message: name, command: 'pinbox fetch-missing a' })

test('folds a long list, and fetches what is missing', async () => {
  vi.mocked(call).mockResolvedValue({ warnings: [] })
  render(MissingParts, lacking(...['a', 'b', 'c', '<b>d</b>'].map(submodule), { code: 'other', message: 'other' }))
  await userEvent.click(screen.getByRole('button', { name: 'Show 1 more' }))
  expect(screen.getAllByRole('status').map((callout) => callout.textContent.trim())).toEqual(['a', 'b', 'c', '<b>d</b>'])
  await userEvent.click(screen.getByRole('button', { name: 'Fetch missing' }))
  expect(call).toHaveBeenCalledWith('fetchMissing', { name: 'id1' })
})

test('offers no fetch for what was refused', () => {
  render(MissingParts, lacking({ code: 'submodule_refused', message: 'ext' }))
  expect(screen.getByRole('status').textContent).toContain('ext')
  expect(screen.queryByRole('button')).toBeNull()
})
