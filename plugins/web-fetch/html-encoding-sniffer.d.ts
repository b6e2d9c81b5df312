declare module 'html-encoding-sniffer' {
  /** The name of the encoding that the bytes declare, or `defaultEncoding`. */
  export default function sniff(bytes: Uint8Array, options: { defaultEncoding: string }): string
}
