import type { Drover } from '@drover/client'
import type { Me } from '@drover/contracts/fleet'
import type { KeyScope } from '@drover/contracts/http'
import { createContext, use } from 'react'

/** A scope, or `operate`: running the deployment, as an admin of the tenant `default` does. */
export type Right = KeyScope | 'operate'

export interface Person {
  /** A client that retries through an outage, for writes and streams. Read with `useApi`. */
  drover: Drover
  me: Me
  /** What to call the person. */
  name: string
  /** False for an end user who sees only their own data. */
  seesWholeTenant: boolean
  /** Whether the person has the right. For an end user's own data, `ownRight` is enough. */
  can(right: Right, ownRight?: KeyScope): boolean
}

export function personOf(drover: Drover, me: Me, name = me.principal.replace(/^\w+:/, '')): Person {
  const has = (right?: Right): boolean =>
    right === 'operate'
      ? has('admin') && me.tenant === 'default'
      : me.scopes.some((scope) => scope === right)
  return {
    drover,
    me,
    name,
    seesWholeTenant: me.owner === undefined || me.scopes.includes('all-sessions'),
    can: (right, ownRight) => has(right) || (me.owner !== undefined && has(ownRight)),
  }
}

export const Signed = createContext<Person | undefined>(undefined)

export function useSigned(): Person {
  const person = use(Signed)
  if (!person) throw new Error('this view needs a signed-in person')
  return person
}
