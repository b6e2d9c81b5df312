import { Copy } from '../../services/tool-executor/src/workspaces/copy.ts'

export const service = 'tool-executor'

/** A bug for the checker to catch: a worker takes whatever is on its disk for the committed tree. */
export function apply(): void {
  Copy.prototype.moveTo = async function (_, tree) {
    this.base = tree
  }
}
