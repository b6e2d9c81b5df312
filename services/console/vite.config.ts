import { defineConfig } from 'vite'

// Nothing is inlined: the content security policy allows only files of the console's own origin.
export default defineConfig({ build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } } })
