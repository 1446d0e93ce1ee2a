import js from '@eslint/js'
import svelte from 'eslint-plugin-svelte'
import globals from 'globals'
import ts from 'typescript-eslint'

/** Imports point one way: views → features → ui, bridge. */
function layer(name, forbidden) {
  const patterns = forbidden.map((other) => ({
    regex: `^(\\.\\./)+${other}(/|$)`,
    message: `${name} may not import ${other}: imports go views → features → ui, bridge.`,
  }))
  return { files: [`src/${name}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } }
}

export default ts.config(
  { ignores: ['dist', 'wailsjs', 'test-results'] },
  js.configs.recommended,
  ts.configs.recommended,
  svelte.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ['e2e/**', '*.config.*'], languageOptions: { globals: globals.node } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  // svelte-check finds undefined names, and knows the DOM's types.
  { files: ['**/*.svelte'], rules: { 'no-undef': 'off' } },
  layer('features', ['views']),
  layer('ui', ['views', 'features', 'bridge']),
  layer('bridge', ['views', 'features', 'ui']),
)
