/** The authorization code flow with PKCE. This module is loaded only by those who use it. */
import { ApiError } from '@drover/client'
import type { SignInProvider } from '@drover/contracts/sign-in'
import * as idb from 'idb-keyval'
import { ErrorResponse, OidcClient, type StateStore, type User, UserManager } from 'oidc-client-ts'

/** A token is renewed this long before it expires. */
const MARGIN_SECONDS = 20

/**
 * A tab may read an old value from local storage just after another wrote it. It would then use a
 * refresh token twice, which providers take for theft. IndexedDB has no such delay.
 */
const database = idb.createStore('drover-sign-in', 'tokens')
const userStore: StateStore = {
  get: async (key) => (await idb.get(key, database)) ?? null,
  set: (key, value) => idb.set(key, value, database),
  remove: (key) => idb.del(key, database).then(() => null),
  getAllKeys: () => idb.keys<string>(database),
}

const isFresh = ({ expires_in = Infinity }: User): boolean => expires_in > MARGIN_SECONDS

const expired = (): ApiError =>
  new ApiError({ status: 401, code: 'UNAUTHORIZED', detail: 'your sign-in has expired' })

export class Oidc {
  readonly #manager: UserManager
  #user: User | undefined

  constructor({ issuer, clientId, scope, params }: SignInProvider) {
    this.#manager = new UserManager({
      authority: issuer,
      client_id: clientId,
      redirect_uri: `${location.origin}/sign-in`,
      scope,
      extraQueryParams: params,
      userStore,
      automaticSilentRenew: false,
      requestTimeoutInSeconds: 10,
    })
  }

  /** The person's name, once a token has been read. */
  get name(): string | undefined {
    const { name, preferred_username, email } = this.#user?.profile ?? {}
    return name ?? preferred_username ?? email
  }

  /** Leaves for the provider's page. With `askWho`, it asks for a login even if it knows the person. */
  start({ askWho }: { askWho: boolean }): Promise<void> {
    const { prompt = '', ...extraQueryParams } = this.#manager.settings.extraQueryParams
    const prompts = new Set([...`${prompt}`.split(' '), askWho && 'login'].filter(Boolean))
    return this.#manager.signinRedirect({
      state: location.pathname + location.search,
      prompt: [...prompts].join(' ') || undefined,
      extraQueryParams,
    })
  }

  /** Redeems the code that the provider sent back. Returns the path where the sign-in began. */
  async finish(): Promise<string> {
    return `${(await this.#manager.signinRedirectCallback()).state}`
  }

  async token(): Promise<string> {
    if (!this.#user || !isFresh(this.#user))
      this.#user = await navigator.locks.request('drover.tokens', () => this.#current())
    return this.#user.access_token
  }

  /** Forgets the tokens, and then asks the provider to revoke the refresh token. */
  async end(): Promise<void> {
    const user = await navigator.locks.request('drover.tokens', async () => {
      const user = await this.#manager.getUser()
      await this.#manager.removeUser()
      return user
    })
    if (!user?.refresh_token) return
    // The provider may be away, or may have no endpoint for it.
    await new OidcClient(this.#manager.settings)
      .revokeToken(user.refresh_token, 'refresh_token')
      .catch(console.warn)
  }

  async #current(): Promise<User> {
    const user = await this.#manager.getUser()
    if (user && (isFresh(user) || (!user.refresh_token && !user.expired))) return user
    if (!user?.refresh_token) throw expired()
    try {
      return (await this.#manager.signinSilent()) ?? user
    } catch (error) {
      if (error instanceof ErrorResponse && error.error === 'invalid_grant') throw expired()
      if (!user.expired) return user
      throw new ApiError(
        {
          status: 503,
          code: 'UNAVAILABLE',
          detail: 'the identity provider did not renew your sign-in',
        },
        { cause: error },
      )
    }
  }
}
