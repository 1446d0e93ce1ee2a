import type { source } from '../../bridge'
import { visible } from '../../ui/visible'

/** The shortest spelling that says where a repository is. */
export const repoName = ({ host, path }: source.Repo) => (host === '' || host === 'github.com' ? path : `${host}/${path}`)

/** For little room: a local clone goes by its folder, since the start of a path says least. */
export const shortRepo = (repo: source.Repo) => (repo.host ? repoName(repo) : `…${repo.path.replace(/^.*(?=[/\\])/, '')}`)

export const shortCommit = (commit: string) => commit.slice(0, 7)

/** A ref as people write it. */
export const shortRef = (ref: string) => visible(ref).replace(/^refs\/(heads|tags)\//, '').replace(/^refs\/pull\/(\d+)\/head$/, '#$1')
