// LangGraph: model node + ToolNode, Postgres checkpoints, durability 'sync'.
import { tool } from '@langchain/core/tools'
import { MessagesValue, START, StateGraph, StateSchema } from '@langchain/langgraph'
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt'
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres'
import { ChatOpenAI } from '@langchain/openai'
import pg from 'pg'
import { z } from 'zod'

export async function start({ echo, baseURL, pgUrl }) {
  const tools = [
    tool(echo, {
      name: 'echo',
      description: 'Echo the text',
      schema: z.object({ text: z.string() }),
    }),
  ]
  const model = new ChatOpenAI({
    model: 'scripted',
    apiKey: 'none',
    configuration: { baseURL },
  }).bindTools(tools)
  const checkpointer = new PostgresSaver(new pg.Pool({ connectionString: pgUrl, max: 20 }))
  await checkpointer.setup()
  const graph = new StateGraph(new StateSchema({ messages: MessagesValue }))
    .addNode('model', async ({ messages }) => {
      // Not `streaming: true` + invoke(): that path fetches a tokenizer from tiktoken.pages.dev.
      let reply
      for await (const chunk of await model.stream(messages)) reply = reply?.concat(chunk) ?? chunk
      return { messages: [reply] }
    })
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'model')
    .addConditionalEdges('model', toolsCondition)
    .addEdge('tools', 'model')
    .compile({ checkpointer })
  const run = async (id, input) =>
    (
      await graph.invoke(input, {
        configurable: { thread_id: id },
        durability: 'sync',
        recursionLimit: 5000,
      })
    ).messages.at(-1).content
  return {
    turn: (id, prompt) => run(id, { messages: [{ role: 'user', content: prompt }] }),
  }
}
