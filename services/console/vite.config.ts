import { defineConfig } from 'vite'

// Nothing is inlined, because the content security policy allows only same-origin files.
export default defineConfig({ build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } } })
