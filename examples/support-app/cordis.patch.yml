- insert:
    - { id: orders, name: ./orders.ts }
    - id: support
      name: drover-harness/agent
      config:
        prompt: You help the customers of Fernhill Outdoors with their orders. Be brief, and write plain text.
        tools:
          allow: [list_orders, refund_order]
          ask: [refund_order]
