/** A file of page/, bundled for the browser by the build, as text. */
declare module 'page:*' {
  const text: string
  export default text
}
