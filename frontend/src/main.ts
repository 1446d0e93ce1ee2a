import { mount } from 'svelte'
import './ui/tokens.css'
import './ui/base.css'
import { native } from './bridge'
import { host } from './ui'
import App from './views/App.svelte'

document.documentElement.classList.toggle('linux', navigator.platform.startsWith('Linux'))
host.copy = (text) => native.copy(text)
mount(App, { target: document.body })
