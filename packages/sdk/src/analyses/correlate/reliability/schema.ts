import { type Infer, interval, nullable, number, object, oneOf, optional, pair } from "../../../registry/schema.js";

const known = (description: string) =>
  object(
    {
      r: number(),
      ci: optional(interval("Absent for a number that was given")),
      from: oneOf(["retest", "icc", "internal-consistency", "given"]),
      subjects: optional(number()),
    },
    description,
  );

const size = (description: string) =>
  object({ n: nullable(number("Null is unbounded")), range: pair(nullable(number())) }, description);

export const carriedSchema = object(
  {
    score: optional(known("Taken to be 1 when absent")),
    brain: optional(known("Of the held-out region score. Taken to be 1 when absent")),
    ceilingCi: optional(interval("Of the ceiling. Absent, as the ceiling is, when a reliability is zero or below")),
    plan: optional(
      object(
        {
          twoSessions: optional(size("With each person's maps averaged over two sessions")),
          errorFree: size("With measures that have no error: no gain in reliability can do better"),
        },
        "People needed to confirm the frozen region with more reliable measures",
      ),
    ),
  },
  "Measured reliabilities, whose uncertainty is carried into the ceiling, the disattenuated r and these plans",
);

export type Carried = Infer<typeof carriedSchema>;
export type Known = NonNullable<Carried["score"]>;
