/** Names one attempt at something, so that the backend does it once however often it is sent. */
export function requestID(): string {
  // crypto.randomUUID is missing where a web view does not count the page as secure.
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join('-')
}
