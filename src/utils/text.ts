/** Truncates external text to `maxLength` characters plus an ellipsis, for quoting in a message. */
export function truncateText(text: string, maxLength = 80): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength).toWellFormed()}…`;
}

/** Returns the longest prefix whose JSON encoding fits in `maxLength`, ending at a line break where one is near. */
export function takeTextPrefix(text: string, maxLength: number): string {
  let prefix = text.slice(0, maxLength);
  for (
    let encodedLength = JSON.stringify(prefix).length;
    encodedLength > maxLength && prefix;
    encodedLength = JSON.stringify(prefix).length
  ) {
    prefix = prefix.slice(0, Math.floor(prefix.length * maxLength / encodedLength));
  }
  if (prefix.length === text.length) return prefix;
  const lineEnd = prefix.lastIndexOf("\n") + 1;
  return lineEnd > prefix.length / 2 ? prefix.slice(0, lineEnd) : prefix.replace(/[\ud800-\udbff]$/, "");
}

/** Returns the match of the sticky `pattern` at `index`. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
