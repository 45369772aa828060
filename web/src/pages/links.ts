// The addresses of friendly matches.

export function watchHash(invitation: string, key?: string | null): string {
  return key ? `#/watch/${invitation}/${key}` : `#/watch/${invitation}`;
}

/** The place in this page to which a pasted link or invitation leads, whichever site it names. */
export function pastedHash(text: string): string {
  const fragment = text.slice(text.indexOf("#") + 1).replace(/^\s*fog join/, "");
  return `#${fragment.replace(/['"\s]/g, "")}`;
}
