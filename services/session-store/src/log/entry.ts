export type { LoadedSession as Entry } from '@drover/plugin/store'
