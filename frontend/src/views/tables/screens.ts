import FolderGit from '@lucide/svelte/icons/folder-git-2'
import KeyRound from '@lucide/svelte/icons/key-round'
import Settings from '@lucide/svelte/icons/settings'
import Stethoscope from '@lucide/svelte/icons/stethoscope'
import Trash from '@lucide/svelte/icons/trash-2'
import { sandboxes } from '../../features/sandboxes/list.svelte'
import { diagnosis } from '../../features/setup/diagnosis.svelte'
import { Lazy, type Icon, type Tone } from '../../ui'

interface Screen {
  id: string
  title: string
  icon: Icon
  keys?: string
  view: Lazy
  /** Keeps the screen out of the sidebar while it has nothing to count. */
  badge?: { count: () => number; tone: Tone }
}

/** The screens at the foot of the sidebar. Each also gets a command with its id. */
export const screens: Screen[] = [
  { id: 'setup', title: 'Set-up', icon: Stethoscope, view: new Lazy(() => import('../../features/setup/SetupScreen.svelte')), badge: { count: () => diagnosis.failing.length, tone: 'danger' } },
  { id: 'deleted', title: 'Recently deleted', icon: Trash, view: new Lazy(() => import('../../features/sandboxes/DeletedScreen.svelte')), badge: { count: () => sandboxes.deleted.length, tone: 'neutral' } },
  { id: 'repositories', title: 'Repositories', icon: FolderGit, keys: 'G', view: new Lazy(() => import('../../features/repositories/RepositoriesScreen.svelte')) },
  { id: 'secrets', title: 'Secrets', icon: KeyRound, view: new Lazy(() => import('../../features/secrets/SecretsScreen.svelte')) },
  { id: 'settings', title: 'Settings', icon: Settings, keys: 'Mod+,', view: new Lazy(() => import('../../features/settings/SettingsScreen.svelte')) },
]
