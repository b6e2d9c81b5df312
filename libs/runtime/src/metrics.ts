export { type Metrics as Meters, openMetrics as openMeters } from '@drover/plugin'
