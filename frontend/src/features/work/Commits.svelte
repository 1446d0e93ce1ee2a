<script lang="ts">
  import type { work } from '../../bridge'
  import { count, formatRelative } from '../../ui'
  import { visible } from '../../ui/visible'
  import { shortCommit } from '../sandboxes/pin'

  let { commits, total }: { commits: work.Commit[]; total: number } = $props()
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
<ul aria-label="Commits" tabindex="0">
  {#each commits as commit (commit.id)}
    <li class="row">
      <span class="mono muted small">{shortCommit(commit.id)}</span>
      <span class="grow truncate" title={visible(commit.subject)}>{visible(commit.subject)}</span>
      <span class="by muted small truncate">{visible(commit.author)}, {formatRelative(commit.date)}</span>
    </li>
  {/each}
  {#if total > commits.length}<li class="row muted">and {count(total - commits.length, 'older commit')}</li>{/if}
</ul>

<style>
  ul {
    flex: none;
    max-height: 132px;
    margin: 0;
    padding: 0;
    overflow: auto;
    list-style: none;
  }
  li {
    height: 24px;
  }
  .by {
    flex: none;
    max-width: 40%;
  }
</style>
