/** A fault or a warning from the backend, or any Error. */
export interface Problem {
  message: string
  code?: string
  remedy?: string
  command?: string
  details?: string[]
}

export const toProblem = (thrown: unknown): Problem => (thrown instanceof Error ? thrown : { message: String(thrown) })

/** The command that mends each kind of fault. The backend has the words; this adds the button. */
const actions: Record<string, { label: string; command: string }> = {
  gh_missing: { label: 'Check set-up', command: 'setup' },
  git_missing: { label: 'Check set-up', command: 'setup' },
  docker_missing: { label: 'Check set-up', command: 'setup' },
  disk_full: { label: 'Free cache space', command: 'settings' },
  secret_missing: { label: 'Open Secrets', command: 'secrets' },
}

export const actionFor = (problem: Problem) => actions[problem.code ?? '']
