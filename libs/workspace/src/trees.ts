/** The public part of the object store and its trees. A plugin gets the store as `ctx.objects`. */
export type { ObjectStore } from './objects/object-store.ts'
export { Checkout } from './trees/checkout.ts'
export { Trees } from './trees/trees.ts'
export type { Edit, MergeRule, NewEntry, Tree, Upload } from './trees/types.ts'
