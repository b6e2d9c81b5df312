import type { JsonObject } from '@drover/contracts/content'
import type { TurnState } from '@drover/plugin'

/** The `outputSchema` of the first of the turn's runs that has one. */
export function schemaOf({ runs }: TurnState): JsonObject | undefined {
  return runs.find(({ outputSchema }) => outputSchema)?.outputSchema
}
