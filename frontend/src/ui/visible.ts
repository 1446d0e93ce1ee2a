/** These can make text read differently from what it is. */
export const unseen = /((?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/gu

export const nameOf = (character: string) =>
  character === '\r' ? 'CR' : `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`

/** A repository's text on one line, with its invisible characters spelled out. */
export const visible = (text: string) => text.replace(unseen, (character) => `‹${nameOf(character)}›`)
