import { createSubscriber } from 'svelte/reactivity'
import { call, stream, type source } from '../../bridge'

const keyOf = ({ host, path }: source.Repo) => (host ? `${host}/${path}`.toLowerCase() : path)

let starred: string[] = $state.raw([])

// It listens only while something shows a star. A failure leaves the stars as they were.
const subscribe = createSubscriber(() => {
  const stop = new AbortController()
  stream('watchShortlist', {}, ({ favourites }) => (starred = favourites.map(keyOf)), { signal: stop.signal }).catch(() => {})
  return () => stop.abort()
})

/** Returns a test that is cheap to run on thousands of repositories. */
export function favouriteTest(): (repo: source.Repo) => boolean {
  subscribe()
  const keys = starred
  return (repo) => keys.length > 0 && keys.includes(keyOf(repo))
}

export const isFavourite = (repo: source.Repo) => favouriteTest()(repo)

export function toggleFavourite(repo: source.Repo) {
  return call('starRepository', { repo, starred: !isFavourite(repo) })
}
