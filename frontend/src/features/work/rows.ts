import type { work } from '../../bridge'

export interface Line {
  kind: 'added' | 'removed' | 'context'
  text: string
  oldNumber?: number
  newNumber?: number
  /** The line that this one replaces, or is replaced by. */
  counterpart?: string
}

type Part = Line | { kind: 'hunk' | 'remark'; text: string } | { kind: 'file' | 'body' }

/** One row of the diff view. A 'body' stands for content that is not shown as lines. */
export type Row = Part & { key: string; file: work.File }

const hunkHeader = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/

/** Reads git's hunks. */
export function parsePatch(patch: string): Part[] {
  const parts: Part[] = []
  let [oldNumber, newNumber] = [0, 0]
  for (const line of patch.split('\n')) {
    const text = line.slice(1)
    const header = hunkHeader.exec(line)
    if (header) {
      ;[oldNumber, newNumber] = [Number(header[1]), Number(header[2])]
      parts.push({ kind: 'hunk', text: line })
    } else if (line[0] === '+') parts.push({ kind: 'added', text, newNumber: newNumber++ })
    else if (line[0] === '-') parts.push({ kind: 'removed', text, oldNumber: oldNumber++ })
    else if (line[0] === ' ') parts.push({ kind: 'context', text, oldNumber: oldNumber++, newNumber: newNumber++ })
    else if (line[0] === '\\') parts.push({ kind: 'remark', text: 'No newline at end of file' })
  }
  pairLines(parts)
  return parts
}

/** Pairs the lines of a block that replaces as many lines as it removes. */
function pairLines(parts: Part[]) {
  let [removed, added]: [Line[], Line[]] = [[], []]
  for (const part of [...parts, { kind: 'file' } as const]) {
    if (part.kind === 'removed') removed.push(part)
    else if (part.kind === 'added') added.push(part)
    else if (part.kind !== 'remark') {
      if (removed.length === added.length) {
        removed.forEach((before, i) => {
          const after = added[i] as Line
          ;[before.counterpart, after.counterpart] = [after.text, before.text]
        })
      }
      ;[removed, added] = [[], []]
    }
  }
}

const parsed = new WeakMap<work.File, Row[]>()

/** A file's rows, its header first. */
export function rowsOf(file: work.File): Row[] {
  let rows = parsed.get(file)
  if (!rows) {
    const body: Part[] = file.patch ? parsePatch(file.patch) : [{ kind: 'body' }]
    rows = [{ kind: 'file' } as const, ...body].map((part, i) => ({ ...part, file, key: `${part.kind}:${i}:${file.path}` }))
    parsed.set(file, rows)
  }
  return rows
}
