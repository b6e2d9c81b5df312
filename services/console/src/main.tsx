import { createRoot } from 'react-dom/client'
import { App } from './shell/app.tsx'
import './shell/theme.css'
import './shell/shell.css'
import './chat/chat.css'
import './trajectory/trajectory.css'
import './fleet/fleet.css'

createRoot(document.getElementById('root') as HTMLElement).render(<App />)
