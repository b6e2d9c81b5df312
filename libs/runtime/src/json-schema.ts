export { checkSchema, validateJson as problemsWith } from '@drover/kernel/json-schema'
