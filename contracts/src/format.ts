/**
 * The version of what is stored and of what the services send each other. Processes of different formats never share
 * work, and only the newest may use the database. CONTRIBUTING.md says when and how to raise it.
 */
export const FORMAT = 2
