import type { BuiltIn } from '@drover/kernel/rows'

export const rows: BuiltIn[] = []
