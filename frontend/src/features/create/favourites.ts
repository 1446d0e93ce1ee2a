import { favouriteTest } from '../shortlist/favourites.svelte'
import type { Source } from './sources'

export function isFavouriteSource({ repository, profile }: Pick<Source, 'repository' | 'profile'>, isFavourite = favouriteTest()): boolean {
  const repo = profile?.repo ?? (repository && { host: repository.host, path: repository.name })
  return repo !== undefined && isFavourite(repo)
}

export function favouritesFirst(sources: Source[]): Source[] {
  const [test, favourites, others] = [favouriteTest(), [] as Source[], [] as Source[]]
  for (const source of sources) (isFavouriteSource(source, test) ? favourites : others).push(source)
  return favourites.concat(others)
}
