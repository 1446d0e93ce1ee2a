import { execFile, spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { programs, root } from './build'

type Env = Record<string, string>

/** Starts a program that prints a JSON object and then stays. */
async function launch(program: string, args: string[], env?: Env) {
  const child = spawn(join(programs, program), args, { env, stdio: ['pipe', 'pipe', 'inherit'] })
  let output = ''
  for await (const piece of child.stdout.iterator({ destroyOnReturn: false })) {
    output += piece
    if (output.endsWith('}\n')) return { child, printed: JSON.parse(output) as Env }
  }
  throw new Error(`${program} ended before it was ready. Is this running inside a lab?`)
}

async function end(child: ChildProcess) {
  if (child.exitCode !== null) return
  child.kill()
  await once(child, 'exit')
}

/** A user who is signed in to the lab's github.com, with its sample repositories and a real engine. */
export class World {
  private constructor(
    readonly env: Env,
    private readonly lab: ChildProcess,
  ) {}

  /** args go to `lab serve`. */
  static async start(args: string[]) {
    const holdWorld = 'console.log(JSON.stringify(process.env)); process.stdin.resume()'
    const { child, printed } = await launch('lab', ['serve', '--as', 'github.com', ...args, '--', process.execPath, '-e', holdWorld])
    return new World(printed, child)
  }

  /** Runs the CLI and returns its output. It rejects when that fails. */
  pinbox = async (...args: string[]) => {
    const running = promisify(execFile)(join(programs, 'pinbox'), args, { env: this.env })
    running.child.stdin?.end()
    return (await running).stdout
  }

  /** Runs a shell script in a sandbox. */
  shell = (sandbox: string, script: string) => this.pinbox('exec', sandbox, '--', 'sh', '-ec', script)

  /** Starts `pinbox serve` and returns its sign-in link. */
  async serve(env: Env) {
    const args = ['serve', '--json', '--listen', '127.0.0.1:0', '--ui', join(root, 'frontend/dist')]
    const { child, printed } = await launch('pinbox', args, { ...this.env, ...env })
    return { link: printed.link as string, stop: () => end(child) }
  }

  /** Removes the world with all its Docker objects. */
  stop = () => end(this.lab)
}
