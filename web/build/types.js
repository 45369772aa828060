// Turns the engine's JSON Schemas into TypeScript.

import { compile } from "json-schema-to-typescript";

/** @typedef {Record<string, object>} SchemasByName */

/**
 * The schema of an object that has all these fields.
 * @param {SchemasByName} properties
 */
function record(properties) {
  return { type: "object", properties, required: Object.keys(properties) };
}

/**
 * Makes a reference stand alone. The compiler would copy the type of one that has a description.
 * @param {string} _key
 * @param {any} value
 */
function plainReference(_key, value) {
  const reference = value?.$ref ?? (value?.allOf?.length === 1 && value.allOf[0].$ref);
  if (reference && !value.properties) return { $ref: reference };
  return value;
}

/**
 * Declares every type that the engine takes or gives. A type that goes both ways has the form that is given.
 * @param {Record<"questions" | "answers" | "taken" | "given", SchemasByName>} schemas
 * @returns {Promise<string>}
 */
export function declarations({ questions, answers, taken, given }) {
  const definitions = {
    ...taken,
    ...given,
    Questions: record(questions),
    Answers: record(answers),
    GameView: { tsType: "unknown" },
    GameChoice: { tsType: "unknown" },
  };
  const references = Object.keys(definitions).map((name) => [
    name,
    { $ref: `#/definitions/${name}` },
  ]);
  const schema = { ...record(Object.fromEntries(references)), definitions };
  return compile(JSON.parse(JSON.stringify(schema), plainReference), "Everything", {
    additionalProperties: false,
    bannerComment: "// Generated from the engine's Rust types by build/engine.js.",
  });
}
