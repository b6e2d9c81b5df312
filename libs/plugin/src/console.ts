declare module '@deepseek-ai/cordis' {
  interface Context {
    /** In `api`, where the console is served. */
    console: WebConsole
  }
}

export interface RendererOptions {
  /** The tool whose results it draws, or the type of event. */
  tool?: string
  event?: string
  /** A browser module on disk, such as `new URL('./view.js', import.meta.url)`. It exports `render(element, event)`. */
  module: URL | string
}

export interface WebConsole {
  /** Returns the function that removes it. Unloading the plugin does the same. */
  renderer(options: RendererOptions): () => void
}
