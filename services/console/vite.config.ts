import { defineConfig, type Plugin } from 'vite'

/**
 * A contract keeps its helpers beside its schemas, and the console needs only the helpers. This marks
 * each constant as free of side effects, so that unused schemas are left out, and zod with them.
 */
const dropUnusedSchemas: Plugin = {
  name: 'drop-unused-schemas',
  transform: {
    filter: { id: /\/contracts\/src\// },
    handler(source) {
      const values = this.parse(source)
        .body.map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
        .flatMap((node) => (node?.type === 'VariableDeclaration' ? node.declarations : []))
        .flatMap(({ init }) => init ?? [])
      const code = values.reduceRight(
        (text, { start, end }) =>
          `${text.slice(0, start)}/* @__PURE__ */ (() => (${text.slice(start, end)}))()${text.slice(end)}`,
        source,
      )
      return { code, moduleSideEffects: false }
    },
  },
}

/** The console is in English, so React Aria's texts for screen readers are too, in every locale. */
const englishOnly: Plugin = {
  name: 'english-only',
  load: {
    filter: { id: /\/react-aria[^/]*\/dist\/.*\/intl\/(.*\/)?(?!en-US)[a-z]{2}-[A-Z]{2}\.mjs$/ },
    handler: () => "export { default } from './en-US.mjs'",
  },
}

export default defineConfig({
  plugins: [dropUnusedSchemas, englishOnly],
  // Nothing is inlined, because the content security policy allows only same-origin files.
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
})
