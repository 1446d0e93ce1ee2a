<script lang="ts">
  import { attempt, Dialog, EmptyState, enabledCommands, Keys, search, SearchList, type Command } from '../../ui'

  /** places are offered after the commands, such as each sandbox by its name. */
  let { places, onclose }: { places: () => Command[]; onclose: () => void } = $props()
  let query = $state('')
  const offered = $derived([...enabledCommands().filter((command) => command.id !== 'palette'), ...places()])

  function run(command: Command) {
    onclose()
    // The focus goes back first, so that a dialog which the command opens can return it there too.
    setTimeout(attempt, 0, command.run)
  }
</script>

<Dialog title="Commands" bare width={520} {onclose}>
  <div class="palette">
    <SearchList
      label="Search commands"
      listLabel="Commands"
      placeholder="Type a command or a sandbox's name"
      bind:query
      items={search(offered, query, (command) => command.title)}
      key={(command) => command.id}
      onpick={run}
    >
      {#snippet row(command)}
        <span class="icon muted">{#if command.icon}<command.icon size={16} />{/if}</span>
        <span class="grow truncate">{command.title}</span>
        <span class="row muted"><Keys keys={command.keys} /></span>
      {/snippet}
      {#snippet empty()}<EmptyState title="Nothing matches" text="Try fewer letters." />{/snippet}
    </SearchList>
  </div>
</Dialog>

<style>
  .palette { display: flex; flex-direction: column; height: 400px; min-height: 0; }
  .icon { display: flex; flex: none; width: 16px; }
</style>
