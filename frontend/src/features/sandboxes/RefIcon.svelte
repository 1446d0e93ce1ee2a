<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch'
  import GitCommit from '@lucide/svelte/icons/git-commit-horizontal'
  import GitPullRequest from '@lucide/svelte/icons/git-pull-request'
  import Tag from '@lucide/svelte/icons/tag'
  import type { Icon } from '../../ui'

  const icons: Record<string, Icon> = { heads: GitBranch, tags: Tag, pull: GitPullRequest }
  let { ref, size = 14 }: { ref: string; size?: number } = $props()
  const Glyph = $derived(icons[ref.split('/')[1] ?? ''] ?? GitCommit)
</script>

<span class="row muted"><Glyph {size} /></span>

<style>
  span { flex: none; }
</style>
