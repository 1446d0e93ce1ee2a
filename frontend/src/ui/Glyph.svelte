<!-- Draws every Lucide icon, in place of that library's own component: see vite.config.ts. -->
<script lang="ts">
  interface Props {
    icon: { node: [tag: string, attributes: Record<string, string>][] }
    size?: number
    strokeWidth?: number
  }

  let { icon, size = 24, strokeWidth = 2 }: Props = $props()

  function draw(svg: SVGSVGElement) {
    for (const [tag, attributes] of icon.node) {
      const shape = svg.appendChild(document.createElementNS('http://www.w3.org/2000/svg', tag))
      for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value)
    }
  }
</script>

<svg width={size} height={size} viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width={strokeWidth} stroke-linecap="round" stroke-linejoin="round" aria-hidden="true" {@attach draw}></svg>
