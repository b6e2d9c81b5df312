import type { ReactNode } from 'react'
import { Await } from '../ui/states.tsx'
import { ApprovalCard } from './approval.tsx'
import type { ItemProps } from './card.tsx'
import { useItem } from './queries.ts'
import { QuestionCard } from './question.tsx'

/** One approval or question. It shows the same one until it is given another `id`. */
export function Item({ id, ...props }: Omit<ItemProps, 'item'> & { id: string }): ReactNode {
  const query = useItem(id)
  return (
    <>
      <Await of={query}>
        {(item) => {
          const Kind = item.kind === 'approval' ? ApprovalCard : QuestionCard
          return <Kind key={id} item={item} {...props} />
        }}
      </Await>
      {query.error && <div className="row inbox-way-out">{props.navigation}</div>}
    </>
  )
}
