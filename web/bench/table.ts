// Prints the measurements as a table, a row as soon as it is known.

import { cpus } from "node:os";
import type { Reporter, TestCase, TestError, TestResult } from "@playwright/test/reporter";

/** One thing that was measured, some number of times. */
export interface Row {
  name: string;
  unit: string;
  values: number[];
}

function summary({ unit, values }: Row): string {
  if (values.length === 0) return "None | None | 0";
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const median = ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
  const figures = [median, sorted.at(-1) ?? NaN].map((value) => {
    return `${Math.round(value).toLocaleString("en")} ${unit}`;
  });
  return [...figures, values.length].join(" | ");
}

export default class Table implements Reporter {
  onBegin(): void {
    console.log(`On ${cpus().length} cores of ${cpus()[0]?.model}:\n`);
    console.log("| Measure | Processor | Median | Worst | Samples |\n|---|---|---|---|---|");
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    for (const { type, description = "" } of result.annotations) {
      if (type !== "row") continue;
      const row: Row = JSON.parse(description);
      console.log(`| ${row.name} | ${test.parent.project()?.name} | ${summary(row)} |`);
    }
    for (const error of result.errors) console.error(`“${test.title}” failed: ${error.stack}`);
  }

  onError(error: TestError): void {
    console.error(error.stack ?? error.message);
  }
}
