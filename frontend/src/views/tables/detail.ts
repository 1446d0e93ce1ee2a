import OpenMenu from '../../features/editors/OpenMenu.svelte'
import PortsTab from '../../features/ports/PortsTab.svelte'
import LogTab from '../../features/sandboxes/LogTab.svelte'
import { isReady, type SandboxPart, type SandboxTab } from '../../features/sandboxes/sandbox'
import SetupNotice from '../../features/sandboxes/SetupNotice.svelte'
import MissingParts from '../../features/sources/MissingParts.svelte'
import TerminalTab from '../../features/terminal/TerminalTab.svelte'
import ChangesTab from '../../features/work/ChangesTab.svelte'
import DriftNotice from '../../features/work/DriftNotice.svelte'
import SandboxStar from '../../features/shortlist/SandboxStar.svelte'

/** The tabs of a sandbox, in order. The one without a component is the overview. */
export const tabs: SandboxTab[] = [
  { id: 'overview', label: 'Overview' },
  { id: 'terminal', label: 'Terminal', component: TerminalTab, when: isReady },
  { id: 'changes', label: 'Changes', component: ChangesTab, when: isReady },
  { id: 'ports', label: 'Ports', component: PortsTab, when: isReady },
  { id: 'log', label: 'Log', component: LogTab, when: isReady },
]

/** Controls in the header, beside the primary action. */
export const headerActions: SandboxPart[] = [
  { component: SandboxStar },
  { component: OpenMenu, when: isReady },
]

/** Callouts above the tabs. One with nothing to say renders nothing. */
export const notices: SandboxPart[] = [
  { component: SetupNotice, when: isReady },
  { component: DriftNotice, when: isReady },
]

/** Sections of the overview, above the receipt. */
export const sections: SandboxPart[] = [
  { component: MissingParts, when: isReady },
]
