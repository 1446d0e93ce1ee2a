/**
 * Returns the items whose text has every word of the query. A whole name comes first, then the start
 * of one, where a name is what follows the last slash; ties keep their order.
 */
export function search<Item>(items: readonly Item[], query: string, text: (item: Item) => string): readonly Item[] {
  const wanted = query.trim().toLowerCase()
  if (!wanted) return items
  const words = wanted.split(/\s+/)
  const ranks: [Item[], Item[], Item[], Item[]] = [[], [], [], []]
  for (const item of items) {
    const whole = text(item).toLowerCase()
    if (!words.every((word) => whole.includes(word))) continue
    const name = whole.slice(whole.lastIndexOf('/') + 1)
    ranks[whole === wanted ? 0 : name === wanted ? 1 : name.startsWith(wanted) ? 2 : 3].push(item)
  }
  return ranks[0].concat(ranks[1], ranks[2], ranks[3])
}
