// Proofs of solutions cross between browsers and the terminal, and false ones are refused.

import { createHash } from "node:crypto";
import { expect, expectAccessible, expectFits, test } from "../support/fixtures.ts";
import { button, heading, placeAll } from "./board.ts";

const NAME = "<b>Ada</b> & <script>";
const PREFIX = "lasers1";
const BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

function sha256(bytes: Buffer): Buffer {
  return createHash("sha256").update(bytes).digest();
}

/** Puts another name of the same length into a proof, and mends its checksum. */
function renamed(proof: string, from: string, to: string): string {
  const digits = [...proof.slice(PREFIX.length)].map((letter) => BigInt(BASE58.indexOf(letter)));
  const hex = digits.reduce((number, digit) => 58n * number + digit).toString(16);
  const body = Buffer.from(hex, "hex").subarray(0, -4);
  body.write(to, body.indexOf(from));
  const checksum = sha256(sha256(body)).subarray(0, 4);
  let text = "";
  for (
    let rest = BigInt(`0x${Buffer.concat([body, checksum]).toString("hex")}`);
    rest > 0n;
    rest /= 58n
  ) {
    text = BASE58[Number(rest % 58n)] + text;
  }
  return PREFIX + text;
}

test("a proof from the page holds for a friend and for the terminal", async ({
  page,
  newVisitor,
  fog,
}) => {
  await page.goto("./#/lasers/1");
  await placeAll(page, "mirror D3 nw");
  await button(page, "Prove it to a friend").click();
  await page.getByLabel("Your name").fill("n".repeat(33));
  await button(page, "Make the proof").click();
  await expect(page.getByRole("alert")).toContainText("32 characters at most");
  await page.getByLabel("Your name").fill(NAME);
  await button(page, "Make the proof").click();
  await button(page, "Cancel").click();
  await button(page, "Make the proof").click();
  const bar = page.getByRole("dialog").getByRole("progressbar");
  await expect(bar).toHaveAttribute("aria-valuenow", /^[1-9]\d?$/);
  const link = await page.getByLabel("Link to your proof").inputValue({ timeout: 120_000 });
  await expectAccessible(page);
  await expectFits(page);

  const [puzzle = "", proof = ""] = link.split("/").slice(-2);
  const check = fog("lasers", "verify", puzzle, proof);
  const friend = await newVisitor();
  await friend.goto(link);
  await expect(friend.getByText(`This puzzle was solved by ${NAME}.`)).toBeVisible();
  expect(await check.printed(/The proof holds.*\n/)).toContain(NAME);
  await expectAccessible(friend);
  await expectFits(friend);
  await friend.getByRole("link", { name: "Try it yourself" }).click();
  await expect(friend.getByText("Puzzle 1 of 16")).toBeVisible();
  await expect(button(friend, "mirror, 1 left")).toBeVisible();
});

test("a proof from the terminal holds, unless it is cut, misplaced or forged", async ({
  page,
  fog,
}) => {
  const proving = fog("lasers", "prove", "2", "--bot", "--name", "Grace");
  await page.goto("./#/lasers/puzzles");
  await page.getByText("Open a puzzle or a proof from its text").click();
  const proof = await proving.printed(/lasers1\w+(?=\n)/);
  await page.getByLabel("Puzzle: its text").fill("2");
  await page.getByLabel("Proof, if you have one").fill(proof);
  await button(page, "Open").click();
  await expect(page.getByText("This puzzle was solved by Grace.")).toBeVisible();

  const refusals = [
    [`2/${proof.slice(0, -40)}`, "The proof is cut short"],
    [`3/${proof}`, "The proof is for another puzzle"],
    [`2/${renamed(proof, "Grace", "Trudy")}`, "The proof does not hold"],
  ] as const;
  for (const [place, refusal] of refusals) {
    await page.goto(`./#/lasers/${place}`);
    await expect(page.getByRole("alert")).toContainText(refusal);
    await expect(heading(page, "The proof holds")).toHaveCount(0);
  }
});
