import type { SandboxPart, SandboxTab } from '../../features/sandboxes/sandbox'

/** The tabs of a sandbox, in order. */
export const tabs: SandboxTab[] = [
]

/** Controls in the header, beside the primary action. */
export const headerActions: SandboxPart[] = [
]

/** Callouts above the tabs. One with nothing to say renders nothing. */
export const notices: SandboxPart[] = [
]

/** Sections of the overview, above the receipt. */
export const sections: SandboxPart[] = [
]
