// A friendly match through reloads, a closed tab and a lost network.

import { cell, enemyWaters, fire, marks, ownWaters, waitForTurn } from "../battleship-moves.ts";
import { expect } from "../support/fixtures.ts";
import { invite, join, resign, waitForResult } from "../support/match.ts";
import { expectShotAt, keptOffline, placeFleets, test } from "./steps.ts";

test("nothing is lost to a reload, a closed tab or a lost network", async ({
  page: host,
  newVisitor,
  network,
}) => {
  const guest = await newVisitor();
  const link = await test.step("the host reloads while waiting", async () => {
    const link = await invite(host, "battleship");
    await host.reload();
    await expect(host.getByRole("textbox", { name: "Invitation link" })).toHaveValue(link);
    return link;
  });
  await join(guest, link, "Ben");
  const [first, second] = await placeFleets(host, guest);
  await expectShotAt(second, await fire(first, "A1"));

  await test.step("each side reloads in its turn", async () => {
    for (const [mover, other, square] of [
      [second, first, "B2"],
      [first, second, "C3"],
    ] as const) {
      const before = [await marks(ownWaters(mover)), await marks(enemyWaters(mover))];
      await mover.reload();
      expect(await waitForTurn(mover)).toBe(true);
      expect([await marks(ownWaters(mover)), await marks(enemyWaters(mover))]).toEqual(before);
      await expectShotAt(other, await fire(mover, square));
    }
  });

  await test.step("a shot is fired while the network is lost", async () => {
    network.cut();
    await fire(second, "D4");
    await expect(second.getByText("The connection is lost.")).toBeVisible();
    await expect(cell(ownWaters(first), "D4")).not.toHaveAccessibleName(/miss|hit/);
    network.mend();
    await expectShotAt(first, "D4");
    await expect(second.getByText("The connection is lost.")).toBeHidden();
  });

  await test.step("a page is reloaded while the network is lost", async () => {
    await keptOffline(first);
    network.cut();
    await first.reload();
    await expect(cell(ownWaters(first), "D4")).toHaveAccessibleName(/miss|hit/);
    network.mend();
    expect(await waitForTurn(first)).toBe(true);
    await expectShotAt(second, await fire(first, "E5"));
  });

  await test.step("a shot is fired at a closed tab, which the link opens again", async () => {
    await first.close();
    await fire(second, "F6");
    const reopened = await first.context().newPage();
    await reopened.goto(link);
    await expectShotAt(reopened, "F6");
    await resign(reopened);
    expect(await waitForResult(second)).toBe("You won");
  });
});
