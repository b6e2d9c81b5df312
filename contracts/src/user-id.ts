// Free of zod, so that the SDK can check an id without it.

/** A comma is refused because HTTP joins repeated headers with one. */
export const USER_ID = /^[!-+\--~]{1,255}$/
/** The error message for an id that does not match `USER_ID`. */
export const USER_ID_RULE = 'must be 1 to 255 ASCII characters, with no space or comma'
