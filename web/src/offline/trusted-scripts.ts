// Lets the page start workers from its own origin.
//
// The content security policy refuses every plain text that could become code or markup, and a
// worker's address is such a text. This is the only exception. The build loads it before the page.

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(address: string): string | null }): unknown;
}

(globalThis as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy("default", {
  createScriptURL: (address) =>
    new URL(address, location.href).origin === location.origin ? address : null,
});
