import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

export const root = join(import.meta.dirname, '../../..')
export const programs = join(root, 'build/tools/e2e/')

export default function build() {
  execFileSync('go', ['build', '-o', programs, './app/cmd/pinbox', './backend/lab/cmd/lab'], { cwd: root, stdio: 'inherit' })
}
