import type { github } from '../../bridge'
import { search } from '../../ui'
import { visible } from '../../ui/visible'

/** A branch, a pull request, or what the user typed. */
export interface RefChoice {
  /** What the backend is given. A branch has its full name, since a tag may share the short one. */
  ref: string
  label: string
  branch?: github.Branch
  pull?: github.Pull
}

export function listRefs(branches: github.Branch[], pulls: github.Pull[]): RefChoice[] {
  return [
    ...[...branches].sort((a, b) => Number(b.default) - Number(a.default)).map((branch) => ({ ref: `refs/heads/${branch.name}`, label: visible(branch.name), branch })),
    ...pulls.map((pull) => ({ ref: pull.ref, label: `#${pull.number} ${pull.title}`, pull })),
  ]
}

/** The refs that match, and the query itself as a tag, a commit or a ref. */
export function matchRefs(refs: RefChoice[], query: string): readonly RefChoice[] {
  const text = query.trim()
  const matches = search(refs, text, ({ label, pull }) => (pull ? `${label} ${pull.author} ${pull.head}` : label))
  if (!text || /\s/.test(text)) return matches
  const typed = { ref: text.replace(/^#(\d+)$/, 'refs/pull/$1/head'), label: text }
  const exact = refs.find(({ ref }) => ref === typed.ref || ref === `refs/heads/${text}`)
  if (exact) return [exact, ...matches.filter((match) => match !== exact)]
  return /^(refs\/|#\d+$|[0-9a-f]{7,}$)/.test(text) ? [typed, ...matches] : [...matches, typed]
}
