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

export function isFavourite(repo: source.Repo): boolean {
  subscribe()
  return starred.includes(keyOf(repo))
}

export function toggleFavourite(repo: source.Repo) {
  return call('starRepository', { repo, starred: !isFavourite(repo) })
}
