import type { SignInProvider } from '@drover/contracts/sign-in'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The web console. Available in `api`. */
    console: WebConsole
  }
}

/** Says what a renderer draws, and where its code is. */
export interface RendererOptions {
  /** The name of the tool whose results the module draws. Give this or `event`. */
  tool?: string
  /** The type of the events that the module draws. */
  event?: string
  /**
   * The file of a browser module that exports `render(element, event)`, such as `new
   * URL('./view.js', import.meta.url)`.
   */
  module: URL | string
}

/** Lets a plugin draw its own tools and events in the web console, and sign people in to it. */
export interface WebConsole {
  /**
   * Registers a module that draws a tool's results or a type of event. Returns a function that
   * removes it. Unloading the plugin also removes it.
   */
  renderer(options: RendererOptions): () => void
  /**
   * Offers an OpenID Connect provider on the sign-in page. An `api/authenticate` listener must
   * accept its access tokens. Returns a function that removes it.
   */
  signIn(provider: SignInProvider): () => void
}
