// Saves the visitor's name, once the engine has accepted it.

import { desk } from "../engine/desk.ts";
import { reasonOf } from "../ui/words.ts";
import { prefer, preferences } from "./preferences.ts";

let lastCheck: Promise<unknown> = Promise.resolve();

async function checkAndSave(name: string): Promise<string | null> {
  try {
    await desk.ask("check_name", name);
  } catch (error) {
    return reasonOf(error);
  }
  prefer({ name });
  return null;
}

/** Saves a name. It gives what is wrong with one that cannot be used, and otherwise null. */
export function trySavingName(typed: string): Promise<string | null> {
  const check = checkAndSave(typed.trim());
  lastCheck = check;
  return check;
}

/** The visitor's name. One that was typed while the engine was still loading is waited for. */
export async function savedName(): Promise<string> {
  await lastCheck;
  return preferences.value.name;
}
