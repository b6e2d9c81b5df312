import { type Context, defineTool, ToolError, type ToolInvocation, z } from 'drover-harness/plugin'

export const service = 'tool-executor'
export const inject = ['tools']

/** In place of a shop's database. */
const ORDERS = [
  { owner: 'user:alice', id: 'A-1042', item: 'Trail tent', price: '$249', status: 'delivered' },
  { owner: 'user:alice', id: 'A-1077', item: 'Head torch', price: '$35', status: 'shipped' },
  { owner: 'user:bob', id: 'B-2210', item: 'Rain jacket', price: '$120', status: 'delivered' },
]

/** The customer comes from the session, so the model cannot ask for someone else's orders. */
const ordersOf = ({ session }: ToolInvocation) =>
  ORDERS.filter(({ owner }) => owner === session.owner)

export function apply({ tools }: Context): void {
  tools.register(
    defineTool({
      name: 'list_orders',
      description: "List the customer's orders.",
      input: z.object({}),
      optIn: true,
      idempotent: true,
      execute: (_, call) => JSON.stringify(ordersOf(call).map(({ owner, ...order }) => order)),
    }),
  )

  tools.register(
    defineTool({
      name: 'refund_order',
      description: "Refund one of the customer's orders. The customer is asked to confirm.",
      input: z.object({ order: z.string() }),
      optIn: true,
      execute({ order: id }, call) {
        const order = ordersOf(call).find((order) => order.id === id)
        if (!order) throw new ToolError('NOT_FOUND', `The customer has no order ${id}.`)
        if (order.status === 'refunded') return `${id} was refunded earlier.`
        order.status = 'refunded'
        return `Refunded ${order.price} for ${id}.`
      },
    }),
  )
}
