import { isFavourite } from '../shortlist/favourites.svelte'
import type { Source } from './sources'

export function isFavouriteSource({ repository, profile }: Pick<Source, 'repository' | 'profile'>): boolean {
  const repo = profile?.repo ?? (repository && { host: repository.host, path: repository.name })
  return repo !== undefined && isFavourite(repo)
}

export const favouritesFirst = (sources: Source[]) => [...sources.filter(isFavouriteSource), ...sources.filter((source) => !isFavouriteSource(source))]
