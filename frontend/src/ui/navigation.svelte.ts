/** Where the user is. */
export const navigation = $state({
  /** A screen's id, or '' for the selected sandbox. */
  screen: '',
  /** What the screen was opened for, such as a profile's id. */
  subject: '',
  sandbox: '',
  tab: 'overview',
})

export function showScreen(screen: string, subject = '') {
  Object.assign(navigation, { screen, subject })
}

export function showSandbox(sandbox: string, tab = navigation.tab) {
  Object.assign(navigation, { screen: '', subject: '', sandbox, tab })
}
