import OpenMenu from '../../features/editors/OpenMenu.svelte'
import { isReady, type SandboxPart, type SandboxTab } from '../../features/sandboxes/sandbox'
import SetupNotice from '../../features/sandboxes/SetupNotice.svelte'
import SandboxStar from '../../features/shortlist/SandboxStar.svelte'
import { Lazy } from '../../ui'

/** The tabs of a sandbox, in order. The one without a view is the overview. */
export const tabs: SandboxTab[] = [
  { id: 'overview', label: 'Overview' },
  { id: 'terminal', label: 'Terminal', view: new Lazy(() => import('../../features/terminal/TerminalTab.svelte')), when: isReady },
  { id: 'changes', label: 'Changes', view: new Lazy(() => import('../../features/work/ChangesTab.svelte')), when: isReady },
  { id: 'ports', label: 'Ports', view: new Lazy(() => import('../../features/ports/PortsTab.svelte')), when: isReady },
  { id: 'log', label: 'Log', view: new Lazy(() => import('../../features/sandboxes/LogTab.svelte')), when: isReady },
]

/** Controls in the header, beside the primary action. */
export const headerActions: SandboxPart[] = [
  { view: { component: SandboxStar } },
  { view: { component: OpenMenu }, when: isReady },
]

/** Callouts above the tabs. One with nothing to say renders nothing. */
export const notices: SandboxPart[] = [
  { view: { component: SetupNotice }, when: isReady },
  { view: new Lazy(() => import('../../features/work/DriftNotice.svelte')), when: isReady },
]

/** Sections of the overview, above the receipt. */
export const sections: SandboxPart[] = [
  { view: new Lazy(() => import('../../features/sources/MissingParts.svelte')), when: isReady },
]
