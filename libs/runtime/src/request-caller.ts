export * from '@drover/plugin/caller'
