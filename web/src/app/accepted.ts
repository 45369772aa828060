// The invitations that this browser has made or accepted. Opening one of them again needs no consent.

import { type Stored, stored } from "../ui/stored.ts";
import { texts } from "./preferences.ts";

const MOST_KEPT = 20;

const invitations: Stored<string[]> = stored("invitations", 1, texts);

export function isAccepted(invitation: string): boolean {
  return invitations.value.includes(invitation);
}

function without(invitation: string): string[] {
  return invitations.value.filter((other) => other !== invitation);
}

export function accept(invitation: string): void {
  invitations.set([invitation, ...without(invitation)].slice(0, MOST_KEPT));
}

export function forgetInvitation(invitation: string): void {
  invitations.set(without(invitation));
}
