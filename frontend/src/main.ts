import { mount } from 'svelte'
import './ui/tokens.css'
import './ui/base.css'
import { native } from './bridge'
import { host } from './ui'
import App from './views/App.svelte'

host.copy = (text) => native.copy(text)
mount(App, { target: document.body })
