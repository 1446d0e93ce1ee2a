<script lang="ts">
  let { size = 14, label }: { size?: number; label?: string } = $props()
</script>

<span role={label && 'status'} aria-label={label} style:width="{size}px" style:height="{size}px"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    border: 1.5px solid color-mix(in srgb, currentColor 25%, transparent);
    border-top-color: currentColor;
    border-radius: 50%;
    animation: spin 0.8s linear infinite;
  }
  @keyframes spin {
    to { rotate: 1turn; }
  }
</style>
