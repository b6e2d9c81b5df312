import { expect, test } from 'vitest'
import { textOfPage } from './charset.ts'

test.each([
  ['<meta charset="Shift_JIS">\x93\xfa\x96\x7b', undefined, '日本'],
  ['<META HTTP-EQUIV=Content-Type CONTENT="text/html; charset=gb2312">\xd6\xd0', undefined, '中'],
  [`<script>${' '.repeat(5000)}</script><meta charset=koi8-r>\xc4\xc1`, undefined, 'да'],
  ['<!-- <meta charset=koi8-r> --><meta charset=euc-kr>\x8c\x63', undefined, '똠'],
  ['<script>"<meta charset=koi8-r>"</script>\xc3\xa9', undefined, 'é'],
  ['<meta charset=utf-16>\xc3\xa9', undefined, 'é'],
  ['<?xml version="1.0" encoding="ISO-8859-2"?>\xb3', undefined, 'ł'],
  ['<meta charset=utf-8>\xe4\xe0', 'windows-1251', 'да'],
  ['<meta charset=windows-1251>\xe4\xe0', 'none', 'да'],
  ['\xef\xbb\xbf<p>\xc3\xa9', 'iso-8859-1', 'é'],
  ['\xff\xfe>\0\xe9\0', 'utf-8', 'é'],
  ['<p>\x93caf\xe9\x94', 'iso-8859-1', '“café”'],
  ['<p>caf\xe9', undefined, 'café'],
  ['<p>caf\xc3\xa9', 'utf8mb4', 'café'],
])('page %# is decoded as a browser would', (body, charset, text) => {
  const bytes = Buffer.from(body, 'latin1')
  const page = { url: '', mediaType: 'text/html', charset, bytes, cut: false }
  expect(textOfPage(page).split('>').at(-1)).toBe(text)
})
