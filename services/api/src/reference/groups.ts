/** The sections of the reference, in order. A route is in the last one that matches its path. */
export const GROUPS = [
  { name: 'Runs', description: 'Run one turn, and get its outcome. Start here.', paths: /^runs/ },
  {
    name: 'Sessions',
    description: 'Conversations that last, and their logs.',
    paths: /^(sessions|changes)/,
  },
  { name: 'Files', description: "A session's workspace.", paths: /^sessions\/:id\/(files|turns)/ },
  {
    name: 'Waiting calls',
    description: 'Tool calls that wait for a person or for your program.',
    paths: /^(inbox|approvals|questions|calls)/,
  },
  {
    name: 'Agents',
    description: 'Stored agents, and the notes that agents keep.',
    paths: /^(agents|memories)/,
  },
  {
    name: 'Reruns',
    description: 'Play recorded turns again, with no side effect.',
    paths: /^(sessions\/:id\/)?reruns/,
  },
  { name: 'Schedules', description: 'Runs that start by the clock.', paths: /^schedules/ },
  {
    name: 'Usage',
    description: 'What was spent, and caps on it.',
    paths: /^((sessions\/:id\/)?usage|caps)/,
  },
  {
    name: 'Access',
    description: 'Keys, credentials and end users.',
    paths: /^(me$|keys|credentials|users)/,
  },
  {
    name: 'Protocols',
    description: 'For clients of OpenAI, AG-UI and the AI SDK.',
    paths: /^(chat|responses|models|ag-ui|ai-sdk)/,
  },
  {
    name: 'Deployment',
    description: 'The state of the services and their plugins.',
    paths: /^(fleet|renderers)/,
  },
]

export function groupOf(url: string): string {
  return GROUPS.findLast(({ paths }) => paths.test(url.slice('/v1/'.length)))?.name ?? 'Plugins'
}
