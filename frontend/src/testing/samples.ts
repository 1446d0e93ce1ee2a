export const commit = (digit) => digit.repeat(40)

export const pin = (path, ref = 'refs/heads/main', digit = 'a') => ({ repo: { host: 'github.com', path }, ref, commit: commit(digit) })

export const sandbox = (name, changes = {}) => ({
  ...pin('acme/app'),
  id: `id-${name}`,
  name,
  status: 'running',
  repository: 'acme/app',
  short_ref: 'main',
  verified: true,
  created: '2026-01-01T00:00:00Z',
  steps: [],
  warnings: [],
  setup: {},
  receipt: { submodules: [], depth: 1, workflow: 'spike', layers: [], network: true, ports: [], granted: [], withheld: [] },
  ...changes,
})
