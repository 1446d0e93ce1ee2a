import FolderGit from '@lucide/svelte/icons/folder-git-2'
import KeyRound from '@lucide/svelte/icons/key-round'
import type { Component } from 'svelte'
import RepositoriesScreen from '../../features/repositories/RepositoriesScreen.svelte'
import SecretsScreen from '../../features/secrets/SecretsScreen.svelte'
import type { Icon } from '../../ui'

interface Screen {
  id: string
  title: string
  icon: Icon
  keys?: string
  component: Component
}

/** The screens at the foot of the sidebar. Each also gets a command with its id. */
export const screens: Screen[] = [
  { id: 'repositories', title: 'Repositories', icon: FolderGit, keys: 'G', component: RepositoriesScreen },
  { id: 'secrets', title: 'Secrets', icon: KeyRound, component: SecretsScreen },
]
