import type { LanguageFn } from 'lowlight'

/** Each grammar is a file of its own. The key has the names that a language goes by. */
const GRAMMARS: Record<string, () => Promise<{ default: LanguageFn }>> = {
  'bash sh zsh': () => import('highlight.js/lib/languages/bash'),
  'c h': () => import('highlight.js/lib/languages/c'),
  'cpp cc c++ cxx hh hpp': () => import('highlight.js/lib/languages/cpp'),
  'csharp cs c#': () => import('highlight.js/lib/languages/csharp'),
  css: () => import('highlight.js/lib/languages/css'),
  'diff patch': () => import('highlight.js/lib/languages/diff'),
  'dockerfile docker': () => import('highlight.js/lib/languages/dockerfile'),
  'go golang': () => import('highlight.js/lib/languages/go'),
  'graphql gql': () => import('highlight.js/lib/languages/graphql'),
  'ini toml': () => import('highlight.js/lib/languages/ini'),
  java: () => import('highlight.js/lib/languages/java'),
  'javascript js jsx mjs cjs': () => import('highlight.js/lib/languages/javascript'),
  'json jsonc': () => import('highlight.js/lib/languages/json'),
  'kotlin kt kts': () => import('highlight.js/lib/languages/kotlin'),
  less: () => import('highlight.js/lib/languages/less'),
  lua: () => import('highlight.js/lib/languages/lua'),
  'makefile mk make': () => import('highlight.js/lib/languages/makefile'),
  'markdown md': () => import('highlight.js/lib/languages/markdown'),
  'objectivec mm objc': () => import('highlight.js/lib/languages/objectivec'),
  'perl pl pm': () => import('highlight.js/lib/languages/perl'),
  php: () => import('highlight.js/lib/languages/php'),
  'python py': () => import('highlight.js/lib/languages/python'),
  r: () => import('highlight.js/lib/languages/r'),
  'ruby rb': () => import('highlight.js/lib/languages/ruby'),
  'rust rs': () => import('highlight.js/lib/languages/rust'),
  scss: () => import('highlight.js/lib/languages/scss'),
  'shell console': () => import('highlight.js/lib/languages/shell'),
  sql: () => import('highlight.js/lib/languages/sql'),
  swift: () => import('highlight.js/lib/languages/swift'),
  'typescript ts tsx mts cts': () => import('highlight.js/lib/languages/typescript'),
  'xml html xhtml svg plist': () => import('highlight.js/lib/languages/xml'),
  'yaml yml': () => import('highlight.js/lib/languages/yaml'),
}

/** Fetches a language's grammar. Undefined if the language is not known. */
export async function grammarOf(language: string): Promise<LanguageFn | undefined> {
  const name = language.toLowerCase()
  const [, load] = Object.entries(GRAMMARS).find(([names]) => names.split(' ').includes(name)) ?? []
  return (await load?.())?.default
}
