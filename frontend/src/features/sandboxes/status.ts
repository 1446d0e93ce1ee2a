import Circle from '@lucide/svelte/icons/circle'
import CircleHelp from '@lucide/svelte/icons/circle-question-mark'
import CirclePause from '@lucide/svelte/icons/circle-pause'
import CirclePlay from '@lucide/svelte/icons/circle-play'
import CircleSlash from '@lucide/svelte/icons/circle-slash'
import CircleX from '@lucide/svelte/icons/circle-x'
import Trash from '@lucide/svelte/icons/trash-2'
import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
import Unplug from '@lucide/svelte/icons/unplug'
import type { Icon, Tone } from '../../ui'
import { pending } from './actions.svelte'
import type { Sandbox } from './sandbox'

/** A status as a word and a shape, so that colour is never the only sign. Work under way has no icon: it spins. */
interface Look {
  word: string
  tone: Tone
  icon?: Icon
}

const looks: Record<Sandbox['status'], Look> = {
  creating: { word: 'Creating', tone: 'accent' },
  rebuilding: { word: 'Rebuilding', tone: 'accent' },
  running: { word: 'Running', tone: 'success', icon: CirclePlay },
  stopped: { word: 'Stopped', tone: 'neutral', icon: Circle },
  interrupted: { word: 'Interrupted', tone: 'warning', icon: CirclePause },
  failed: { word: 'Failed', tone: 'danger', icon: CircleX },
  unreachable: { word: 'Unreachable', tone: 'warning', icon: Unplug },
  damaged: { word: 'Damaged', tone: 'danger', icon: TriangleAlert },
  deleted: { word: 'Deleted', tone: 'neutral', icon: Trash },
}

export function statusOf({ id, status, question, failure, setup }: Sandbox): Look {
  const awaited = pending.get(id)
  if (awaited) return { word: awaited, tone: 'neutral' }
  if (question) return { word: 'Needs you', tone: 'warning', icon: CircleHelp }
  if (status === 'failed' && failure?.kind === 'cancelled') return { word: 'Cancelled', tone: 'neutral', icon: CircleSlash }
  if (status === 'running' && setup.state === 'running') return { word: 'Setting up', tone: 'success' }
  return looks[status]
}
