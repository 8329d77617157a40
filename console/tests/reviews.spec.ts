import type { Review } from "../src/api/types";
import { button, card, expect, test } from "./fixtures";

const PUSH = "git push --force origin main";
const DELETE = "psql -c 'DELETE FROM orders'";
const DESTROY = "terraform destroy -auto-approve";

test("a review appears live, and its approval lets the action through", async ({ page, server, open }) => {
  await open("settings");
  await button(page, "Never").click();
  await open("reviews");
  await expect(page.getByText("Connected")).toBeVisible();
  await server.inspect(DELETE);
  for (const text of [DELETE, "risk-rules[database-destroy]", "Cannot be undone"]) {
    await expect(card(page, "Review")).toContainText(text);
  }
  await button(page, "Approve").click();
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  expect((await server.inspect(DELETE)).decision).toBe("allow");
  await button(page, "Approved").click();
  await expect(card(page, "Review")).toContainText("By operator");
});

test("the keyboard moves through the queue and decides", async ({ page, server, open }) => {
  for (const command of [PUSH, DELETE, DESTROY]) await server.inspect(command);
  await open("reviews");
  for (const [key, next] of [
    ["Control+a", PUSH],
    ["j", DELETE],
    ["r", DESTROY],
    ["a", PUSH],
  ] as const) {
    await page.keyboard.press(key);
    await expect(card(page, "Review").locator(".code")).toHaveText(next);
  }
  const reviews = await server.json<Review[]>("/v1/reviews");
  expect(reviews.map(({ status }) => status)).toEqual(["pending", "rejected", "approved"]);
});

test("when another person decides first, no other review slides under the keys", async ({
  page,
  server,
  open,
}) => {
  const { reviewRequestId } = await server.inspect(PUSH);
  await server.inspect(DELETE);
  await open("reviews");
  await server.json(`/v1/reviews/${reviewRequestId}`, { status: "rejected" });
  await expect(card(page, "Review").getByRole("status")).toContainText("Rejected");
  await page.keyboard.press("a");
  await page.keyboard.press("j");
  await expect(card(page, "Review")).toContainText(DELETE);
  expect(await server.json("/v1/reviews?status=pending")).toHaveLength(1);
});

test("the sandbox queue decides the same reviews", async ({ page, server, open }) => {
  await server.inspect(DELETE);
  await open("reviews?queue=sandbox");
  await expect(page.getByRole("list", { name: "Queue" })).toContainText("Critical");
  await button(page, "Reject").click();
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  expect(await server.json("/v1/reviews?status=rejected")).toHaveLength(1);
});

for (const [lifetime, shown] of [
  ["1h", "is good for one attempt"],
  ["1ms", "expired unused"],
] as const) {
  test.describe(`an approval that lasts ${lifetime}`, () => {
    test.use({ variables: { IAGA_SENTINEL_APPROVAL_TTL: lifetime } });

    test(shown, async ({ page, server, open }) => {
      const { reviewRequestId } = await server.inspect(PUSH);
      await server.json(`/v1/reviews/${reviewRequestId}`, { status: "approved" });
      await open("reviews");
      await button(page, "Approved").click();
      await expect(card(page, "Review")).toContainText(shown);
    });
  });
}
