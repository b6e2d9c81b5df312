import type {} from '@drover/plugin/http'
import type { RouteOptions } from 'fastify'

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The example of a route that takes no JSON is the name of a file. */
function bodyOptions(example: unknown, { isJson }: { isJson: boolean }): string[] {
  return isJson
    ? ["-H 'Content-Type: application/json'", `-d ${quoted(JSON.stringify(example))}`]
    : ["-H 'Content-Type: application/octet-stream'", `--data-binary ${quoted(`@${example}`)}`]
}

/** A request to a route as a `curl` command. Each parameter of its path is a shell variable. */
export function curlOf({
  method,
  url,
  schema = {},
}: Pick<RouteOptions, 'method' | 'url' | 'schema'>): string {
  const { body, example, response = {} } = schema
  const path = url.replace(/:(\w+)|\*/g, (_, name = 'file') => `$${name.toUpperCase()}`)
  const streams = Object.values(response as object).some(
    ({ content }) => content?.['text/event-stream'],
  )
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}"$DROVER_URL${path}"`,
    '-H "Authorization: Bearer $DROVER_API_KEY"',
    ...(streams ? ["-N -H 'Accept: text/event-stream'"] : []),
    ...(example === undefined ? [] : bodyOptions(example, { isJson: body !== undefined })),
  ].join(' \\\n  ')
}
