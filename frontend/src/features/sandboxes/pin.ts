import type { source } from '../../bridge'

/** The shortest spelling that says where a repository is. */
export const repoName = ({ host, path }: source.Repo) => (host === '' || host === 'github.com' ? path : `${host}/${path}`)

export const shortCommit = (commit: string) => commit.slice(0, 7)

/** A ref as people write it. */
export const shortRef = (ref: string) => ref.replace(/^refs\/(heads|tags)\//, '').replace(/^refs\/pull\/(\d+)\/head$/, '#$1')
