/** What the kit needs from the program around it. main.ts connects it to the bridge. */
export const host = {
  copy: (text: string): Promise<unknown> => navigator.clipboard.writeText(text),
}
