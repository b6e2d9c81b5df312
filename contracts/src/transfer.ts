export { BlobLine, ImportSession, ListBlobs } from './forks.ts'
