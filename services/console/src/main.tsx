import './ui/fonts.css'
import './ui/tokens.css'
import './ui/base.css'
import './ui/controls.css'
import './shell/shell.css'
import { createRoot } from 'react-dom/client'
import { App } from './shell/app.tsx'

// Views bring zod with them. Without this it tries `eval`, which the page's policy forbids.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } })

createRoot(document.getElementById('root') as HTMLElement).render(<App />)
