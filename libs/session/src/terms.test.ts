import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { piecesOf, termsIn, termsWanted } from './terms.ts'

const finds = (query: string, text: string) =>
  termsWanted(query).every((term) => termsIn(text).has(term))

test.each([
  ['INVOICE refund', 'Refund my invoice, please.', 'Refund me'],
  ['ord-1042', 'See ORD-1042.', 'See ORD-1043.'],
  ['cafe strasse', 'Das CAFÉ in der Straße', 'Das Café'],
  ['istanbul ışık', 'İSTANBUL IŞIK', 'Ankara ışık'],
  ['возврат', 'Нужен ВОЗВРАТ денег', 'Нужен ответ'],
  ['οδος', 'Η ΟΔΌΣ', 'Η πόλη'],
  ['发票 退款', '我想申请退款并重开发票。', '退回货款并开发票'],
  ['猫', '我的猫不见了', '我的狗不见了'],
  ['iphone 手机', '我的ｉＰｈｏｎｅ手机坏了', '我的手机坏了'],
  ['キャンセル', '注文をｷｬﾝｾﾙしたい', '注文を変更したい'],
  ['환불', '환불을 원합니다', '불환 지폐'],
  ['คืนเงิน', 'ฉันต้องการขอคืนเงินค่าสินค้า', 'ฉันต้องการเงินเดือน'],
  ['كتاب', 'هذا كِتَاب جديد', 'هذا قلم'],
  ['किताब', 'यह किताब है', 'यह कताब है'],
  ['🔥', 'on fire🔥', 'on fire'],
])('"%s" finds "%s" and not "%s"', (query, text, other) => {
  expect([finds(query, text), finds(query, other)]).toEqual([true, false])
})

const text = fc.string({
  unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(..." '\\@a退款ก")),
})

test('a text is found by itself among others, and no term can be read as syntax or a label', () => {
  fc.assert(
    fc.property(text, text, (query, other) => {
      expect(finds(query, `${other}\n${query}\n${other}`)).toBe(true)
      for (const term of termsIn(query)) expect(term).toMatch(/^[^\s'\\@\0\p{Cs}]+$/u)
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('cutting a text into pieces loses no term', () => {
  const words = fc.array(fc.constantFrom('alpha ', 'be, ', '退款发票', '申请'), { size: 'large' })
  fc.assert(
    fc.property(words, (parts) => {
      const whole = parts.join('')
      const found = new Set(piecesOf(whole, 20).flatMap((piece) => termsIn(piece)))
      expect([...termsIn(whole).difference(found)]).toEqual([])
    }),
    { seed: 1 },
  )
})
