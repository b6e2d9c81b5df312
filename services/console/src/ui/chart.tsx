import { type PointerEvent, type ReactNode, useState } from 'react'
import './chart.css'
import { ticksFor } from './scale.ts'

/** How many series can be told apart, each by its colour and its dashes. */
export const MAX_SERIES = 5

export interface Series {
  name: string
  /** One for each label. A value that is not known leaves a gap. */
  values: readonly (number | undefined)[]
}

interface Props {
  title: string
  /** What each point stands for, such as its day. */
  labels: readonly string[]
  series: readonly Series[]
  format(value: number): string
  /** The smallest step of the axis, such as 1 for a count. */
  unit: number
}

/** A path in a square of 100 by 100. A point with no neighbour is drawn as a dot. */
function pathOf({ values }: Series, top: number, x: (at: number) => number) {
  let [line, dots] = ['', '']
  values.forEach((value, at) => {
    if (value === undefined) return
    const point = `${x(at).toFixed(2)} ${(100 - (100 * value) / top).toFixed(2)}`
    const starts = values[at - 1] === undefined
    line += `${starts ? 'M' : 'L'}${point}`
    if (starts && values[at + 1] === undefined) dots += `M${point}h0.001`
  })
  return { line, dots }
}

export function Swatch({ series }: { series: number }): ReactNode {
  return (
    <svg className="swatch" viewBox="0 0 20 4" aria-hidden="true">
      <path d="M0 2h20" data-series={series} />
    </svg>
  )
}

/** Lines over time. The pointer, or the arrow keys, read out the figures of one point. */
export function Chart({ title, labels, series, format, unit }: Props): ReactNode {
  const [pointed, setPointed] = useState<number>()
  const last = labels.length - 1
  const chosen = Math.min(pointed ?? last, last)
  const highest = Math.max(0, ...series.flatMap(({ values }) => values.map((value) => value ?? 0)))
  const ticks = ticksFor(highest, unit)
  const x = (at: number): number => (last > 0 ? (100 * at) / last : 50)
  const readout = series.map(({ name, values }) => {
    const value = values[chosen]
    return { name, figure: value === undefined ? 'no figure' : format(value) }
  })
  const follow = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect()
    setPointed(Math.max(0, Math.round((last * (clientX - left)) / width)))
  }
  return (
    <div className="chart">
      <div className="chart-y" aria-hidden="true">
        {ticks.map((tick) => (
          <span key={tick}>{tick === 0 ? 0 : format(tick)}</span>
        ))}
      </div>
      <div
        className="chart-plot"
        onPointerMove={follow}
        onPointerDown={follow}
        onPointerLeave={() => setPointed(undefined)}
      >
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path
            className="chart-grid"
            d={ticks.map((_, at) => `M0 ${(100 * at) / (ticks.length - 1)}h100`).join('')}
          />
          {series.map((one, at) => {
            const { line, dots } = pathOf(one, ticks.at(-1) ?? 1, x)
            return (
              <g key={one.name} data-series={at}>
                <path d={line} />
                <path d={dots} className="chart-dots" />
              </g>
            )
          })}
          {pointed !== undefined && <path className="chart-cursor" d={`M${x(chosen)} 0v100`} />}
        </svg>
        <input
          type="range"
          className="unseen"
          aria-label={title}
          aria-valuetext={[
            labels[chosen],
            ...readout.map(({ name, figure }) => `${name}: ${figure}`),
          ].join(', ')}
          max={last}
          value={chosen}
          onChange={({ target }) => setPointed(target.valueAsNumber)}
          onFocus={() => setPointed(chosen)}
          onBlur={() => setPointed(undefined)}
        />
        {pointed !== undefined && (
          <div
            className="chart-readout"
            data-side={x(chosen) < 50 ? 'end' : 'start'}
            aria-hidden="true"
          >
            <strong>{labels[chosen]}</strong>
            {readout.map(({ name, figure }, at) => (
              <div key={name} className="row">
                <Swatch series={at} />
                <span className="grow truncate">{name}</span>
                <span>{figure}</span>
              </div>
            ))}
          </div>
        )}
      </div>
      <div className="chart-x" aria-hidden="true">
        {[...new Set([0, last >> 1, last])].map((at) => (
          <span key={at} style={{ left: `${x(at)}%`, translate: `-${x(at)}%` }}>
            {labels[at]}
          </span>
        ))}
      </div>
    </div>
  )
}
