/** Draws a `learning/result` in the console. */
export function render(element, { data }) {
  element.className = 'card'
  element.textContent = `${data.correct ? '✓ Correct' : '✗ Not yet'}: ${data.topic}`
}
