import FolderGit from '@lucide/svelte/icons/folder-git-2'
import KeyRound from '@lucide/svelte/icons/key-round'
import Settings from '@lucide/svelte/icons/settings'
import Stethoscope from '@lucide/svelte/icons/stethoscope'
import Trash from '@lucide/svelte/icons/trash-2'
import type { Component } from 'svelte'
import RepositoriesScreen from '../../features/repositories/RepositoriesScreen.svelte'
import DeletedScreen from '../../features/sandboxes/DeletedScreen.svelte'
import { sandboxes } from '../../features/sandboxes/list.svelte'
import SecretsScreen from '../../features/secrets/SecretsScreen.svelte'
import SettingsScreen from '../../features/settings/SettingsScreen.svelte'
import { diagnosis } from '../../features/setup/diagnosis.svelte'
import SetupScreen from '../../features/setup/SetupScreen.svelte'
import type { Icon, Tone } from '../../ui'

interface Screen {
  id: string
  title: string
  icon: Icon
  keys?: string
  component: Component
  /** Keeps the screen out of the sidebar while it has nothing to count. */
  badge?: { count: () => number; tone: Tone }
}

/** The screens at the foot of the sidebar. Each also gets a command with its id. */
export const screens: Screen[] = [
  { id: 'setup', title: 'Set-up', icon: Stethoscope, component: SetupScreen, badge: { count: () => diagnosis.failing.length, tone: 'danger' } },
  { id: 'deleted', title: 'Recently deleted', icon: Trash, component: DeletedScreen, badge: { count: () => sandboxes.deleted.length, tone: 'neutral' } },
  { id: 'repositories', title: 'Repositories', icon: FolderGit, keys: 'G', component: RepositoriesScreen },
  { id: 'secrets', title: 'Secrets', icon: KeyRound, component: SecretsScreen },
  { id: 'settings', title: 'Settings', icon: Settings, keys: 'Mod+,', component: SettingsScreen },
]
