import type { github, profile } from '../../bridge'
import { search } from '../../ui'
import { repoName } from '../sandboxes/pin'

/** Something that a sandbox can be made from. */
export interface Source {
  kind: 'repository' | 'profile' | 'typed'
  /** What the backend is given. */
  text: string
  label: string
  repository?: github.Repository
  profile?: profile.Profile
}

/** The label leaves out a user name and password, as the backend does. */
export const typedSource = (text: string): Source => ({ kind: 'typed', text, label: text.replace(/\/\/[^/]*@/, '//') })

/** Profiles come first, each in the place of its repository. */
export function listSources(profiles: profile.Profile[], repositories: github.Repository[]): Source[] {
  const others = new Map(repositories.map((repository) => [`${repository.host}/${repository.name}`.toLowerCase(), repository]))
  const profiled = profiles.map((profile): Source => {
    const key = `${profile.repo.host}/${profile.repo.path}`.toLowerCase()
    const repository = others.get(key)
    others.delete(key)
    return { kind: 'profile', text: profile.id, label: repository?.name ?? repoName(profile.repo), profile, repository }
  })
  return profiled.concat([...others.values()].map((repository) => ({ kind: 'repository', text: repository.source, label: repository.name, repository })))
}

const searchText = ({ label, profile }: Source) => (profile ? `${profile.id} ${profile.name} ${label}` : label)

/** The sources that match, and the query itself where it could be a name, a URL or a path. */
export function matchSources(sources: Source[], query: string): readonly Source[] {
  const text = query.trim()
  const matches = search(sources, text, searchText)
  if (!/^[.~]|[/\\:]./.test(text) || matches.some(({ label }) => label.toLowerCase() === text.toLowerCase())) return matches
  const isPathOrURL = /^(\.{0,2}\/|\.{1,2}$|~)|[\\:]/.test(text)
  return isPathOrURL ? [typedSource(text), ...matches] : [...matches, typedSource(text)]
}
