import type { profile } from '../../bridge'
import { amountHint, parseAmount } from '../../ui'

const gigabyte = 2 ** 30

/** A profile as the form holds it. Its credentials are kept apart, because they save by themselves. */
export function toDraft(stored?: profile.Profile) {
  return {
    id: stored?.id ?? '',
    name: stored?.name ?? '',
    git_url: stored?.git_url ?? '',
    default_base: stored?.default_base ?? '',
    env_file: stored?.env_file ?? '',
    image_layer_file: stored?.image_layer_file ?? '',
    hook_file: stored?.hook_file ?? '',
    enabled_workflows: stored?.enabled_workflows ?? [],
    disabled_workflows: stored?.disabled_workflows ?? [],
    skip_lfs: stored?.skip_lfs ?? false,
    devcontainer: !stored?.no_devcontainer,
    dockerInDocker: stored?.capabilities.docker_in_docker === true,
    cpus: String(stored?.cpus || ''),
    gigabytes: String((stored?.memory_bytes ?? 0) / gigabyte || ''),
  }
}

export type Draft = ReturnType<typeof toDraft>

/** The backend merges capabilities by key, so those that the form does not know are kept. */
export function toChanges({ devcontainer, dockerInDocker, cpus, gigabytes, ...same }: Draft) {
  return {
    ...same,
    no_devcontainer: !devcontainer,
    capabilities: { docker_in_docker: dockerInDocker },
    cpus: readNumber(cpus, 'cpus'),
    memory_bytes: Math.round(readNumber(gigabytes.replace(/gi?b?\s*$/i, ''), 'memory_bytes') * gigabyte),
  }
}

function readNumber(text: string, field: string) {
  const amount = parseAmount(text)
  if (amount === undefined) throw Object.assign(new Error(amountHint), { code: `${field}_invalid` })
  return amount
}

const fields = ['git_url', 'id', 'name', 'default_base', 'env_file', 'image_layer_file', 'hook_file', 'cpus', 'memory_bytes'] as const

export type FieldName = (typeof fields)[number]

/** A fault's code starts with the field that it is about. */
export const fieldOf = (code = '') => fields.find((field) => code.startsWith(`${field}_`))

export function isOffered(draft: Draft, { name, opt_in }: profile.Choice) {
  return !draft.disabled_workflows.includes(name) && (!opt_in || draft.enabled_workflows.includes(name))
}

export function setOffered(draft: Draft, { name, opt_in }: profile.Choice, offered: boolean) {
  const listed = (names: string[], present: boolean) => [...names.filter((other) => other !== name), ...(present ? [name] : [])]
  draft.enabled_workflows = listed(draft.enabled_workflows, offered && opt_in)
  draft.disabled_workflows = listed(draft.disabled_workflows, !offered && !opt_in)
}
