// The match that a link asks for: its game, its terms and the level of its bots.

import type { Level, ScreenName, Setup } from "../engine/types.ts";
import { listed } from "../ui/words.ts";
import { prefer, preferences } from "./preferences.ts";

export interface Plan {
  setup: Setup;
  level: Level;
}

export const GAME_NAMES: Record<ScreenName, string> = {
  battleship: "Battleship",
  hangman: "Hangman",
  world: "The hidden world",
};

export function isScreenName(name: unknown): name is ScreenName {
  return typeof name === "string" && Object.hasOwn(GAME_NAMES, name);
}

/** Reads a field that has one of a few values. The first of them is the default. */
function oneOf<const Value>(query: URLSearchParams, field: string, values: Value[]): Value {
  const given = query.get(field);
  const value = given === null ? values[0] : values.find((known) => String(known) === given);
  if (value !== undefined) return value;
  throw new Error(`the choices for “${field}” are ${listed(values.map(String))}`);
}

/** Reads a field that is a number. Whether it is in range is the engine's to say. */
function numberOf(query: URLSearchParams, field: string): number | null {
  const given = query.get(field);
  if (given === null) return null;
  if (/^\d{1,4}$/.test(given)) return Number(given);
  throw new Error(`“${field}” must be a whole number of at most four digits`);
}

function readSetup(game: string, query: URLSearchParams): Setup {
  switch (game) {
    case "battleship":
      return { game, fleet: oneOf(query, "fleet", ["classic", "ladder"]) };
    case "hangman":
      return {
        game,
        sets_first: oneOf(query, "sets_first", [false, true]),
        has_two_legs: oneOf(query, "has_two_legs", [false, true]),
      };
    case "daily-word":
      return { game: "daily_word", day: query.get("day") };
    case "world":
      return {
        game,
        mode: oneOf(query, "mode", ["open", "traceless", "tracks"]),
        players: numberOf(query, "players") ?? 2,
        moves: numberOf(query, "moves"),
        shift: numberOf(query, "shift"),
      };
    default:
      throw new Error("there is no such game");
  }
}

/** Reads a game's name and query from a link. It fails with the reason if they make no sense. */
export function readPlan(game: string, query: string): Plan {
  const fields = new URLSearchParams(query);
  const level = oneOf(fields, "level", ["normal", "easy", "hard"]);
  return { setup: readSetup(game, fields), level };
}

/** The query that has those of these fields which differ from the game's defaults. */
function queryOf(game: ScreenName, fields: object): string {
  const { setup, level } = readPlan(game, "");
  const defaults: Record<string, unknown> = { ...setup, level };
  const changed = Object.entries(fields).filter(
    ([field, value]) => value != null && value !== defaults[field],
  );
  return String(new URLSearchParams(changed));
}

function hashOf(path: string, query: string): string {
  return query ? `#${path}?${query}` : `#${path}`;
}

export function playHash(game: ScreenName, { setup, level }: Plan): string {
  return hashOf(`/play/${game}`, queryOf(game, { ...setup, level }));
}

export function inviteHash(game: ScreenName, { setup }: Plan, isListed = false): string {
  return hashOf(`/invite/${game}`, queryOf(game, { ...setup, listed: isListed || null }));
}

/** The plan with which the visitor last started this game. */
export function rememberedPlan(game: ScreenName): Plan {
  try {
    return readPlan(game, preferences.value.options[game] ?? "");
  } catch {
    return readPlan(game, "");
  }
}

export function rememberPlan(game: ScreenName, { setup, level }: Plan): void {
  const query = queryOf(game, { ...setup, level });
  prefer({ options: { ...preferences.value.options, [game]: query } });
}
