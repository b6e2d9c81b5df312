import { parse } from 'node:path'
import { DroverError, messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { AgentDefinition } from '@drover/contracts/stored-agents'
import { sources } from '@drover/kernel/sources'
import { parseYaml } from '@drover/kernel/yaml'

const AgentFile = AgentDefinition.extend({ name: Id })

interface FiledAgent {
  file: string
  name: string
  definition: AgentDefinition
}

function documentsOf(file: string): unknown[] {
  const text = sources.read(file)
  try {
    const documents = parseYaml(text)
    if (documents.length === 0) throw new Error('it defines no agent')
    if (documents.some((value) => typeof value !== 'object' || Array.isArray(value)))
      throw new Error(
        'an agent is a set of keys, such as "extends: default". Put "---" between two',
      )
    return documents
  } catch (error) {
    throw new DroverError('INVALID_CONFIG', `${file}: ${messageOf(error)}`)
  }
}

/** Reads one agent from each YAML document. One without a `name` is named after its file. */
export function readAgents(files: readonly string[]): FiledAgent[] {
  const agents = new Map<string, FiledAgent>()
  for (const file of files) {
    for (const document of documentsOf(file)) {
      const named = { name: parse(file).name, ...(document as object) }
      const { name, ...definition } = parseOrThrow(AgentFile, named, 'INVALID_CONFIG', file)
      const other = agents.get(name)
      if (other)
        throw new DroverError('INVALID_CONFIG', `${file}: ${other.file} already defines "${name}"`)
      agents.set(name, { file, name, definition })
    }
  }
  return [...agents.values()]
}
