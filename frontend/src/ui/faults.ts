/** A fault or a warning from the backend, or any Error. */
export interface Problem {
  message: string
  code?: string
  remedy?: string
  command?: string
  details?: string[]
}

export const toProblem = (thrown: unknown): Problem => (thrown instanceof Error ? thrown : { message: String(thrown) })

const checkSetUp = { label: 'Check set-up', command: 'setup' }
const freeSpace = { label: 'Free cache space', command: 'settings' }
const editProfile = { label: 'Open Repositories', command: 'repositories' }

/** The command that mends each kind of fault. The backend has the words; this adds the button. */
const actions: Record<string, { label: string; command: string }> = {
  gh_missing: checkSetUp,
  gh_outdated: checkSetUp,
  git_missing: checkSetUp,
  git_outdated: checkSetUp,
  docker_missing: checkSetUp,
  docker_denied: checkSetUp,
  docker_remote: checkSetUp,
  disk_full: freeSpace,
  docker_disk_full: freeSpace,
  secret_missing: { label: 'Open Secrets', command: 'secrets' },
  credential_needed: editProfile,
  credential_rejected: editProfile,
  env_file_invalid: editProfile,
  workflow_not_offered: editProfile,
  editor_missing: { label: 'Open Settings', command: 'settings' },
  rebuild_interrupted: { label: 'Rebuild…', command: 'rebuild' },
}

export const actionFor = (problem: Problem) => actions[problem.code ?? '']
